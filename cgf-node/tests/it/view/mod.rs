//! The plan view: its server over plain HTTP, its files, and its page in a browser.

pub mod browser;
mod editing;
mod files;
mod health;
mod planning;
mod safety;
mod saving;
mod saving_at_random;
mod sides;
mod watching;

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Folder, Node, PATIENCE, free_port};

const ANY_PORT: &str = "view.listen=127.0.0.1:0";

/// A node that serves the page, for the scenario `site/scenario.toml`.
struct Page<'a> {
    node: Node<'a>,
    host: String,
    token: String,
}

struct Response {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Response {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

/// A folder whose `site` holds these files.
fn site(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("site")).unwrap();
    for (name, text) in files {
        folder.write(&format!("site/{name}"), text);
    }
    folder
}

impl<'a> Page<'a> {
    fn open(folder: &'a Folder, more: &[&str]) -> Self {
        let args = [&["site/scenario.toml", "--set", ANY_PORT], more].concat();
        let node = folder.node(free_port(), 1990, &args);
        let address = node.ask("view")["address"].as_str().unwrap().to_owned();
        assert!(node.process.output().contains(&address));
        let parts: Vec<_> = address.split('/').collect();
        let (host, token) = (parts[2].to_owned(), parts[3].to_owned());
        Self { node, host, token }
    }

    fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Sends a request, with the right Host unless the headers have one, and does not read.
    fn begin(&self, path: &str, headers: &str, body: Option<&Value>) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let method = if body.is_some() { "POST" } else { "GET" };
        let host = (!headers.contains("Host:")).then(|| format!("Host: {}\r\n", self.host));
        let (host, body) = (
            host.unwrap_or_default(),
            body.map(Value::to_string).unwrap_or_default(),
        );
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn request(&self, path: &str, headers: &str, body: Option<&Value>) -> Response {
        let mut bytes = Vec::new();
        // A refusal can close the connection before the body has been read.
        let _ = self.begin(path, headers, body).read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        Response {
            status: head[9..12].parse().unwrap(),
            head,
            body: bytes[end + 4..].to_vec(),
        }
    }

    fn get(&self, route: &str) -> Response {
        self.request(&format!("/{}/{route}", self.token), "", None)
    }

    /// The result of one of the page's calls, or the code and reason of its refusal.
    fn call(&self, route: &str, body: Value) -> Result<Value, String> {
        let response = self.request(&format!("/{}/api/{route}", self.token), "", Some(&body));
        assert_eq!(response.status, 200, "{}", response.text());
        let mut answer: Value = serde_json::from_slice(&response.body).unwrap();
        match answer["code"].as_str() {
            None => Ok(answer["result"].take()),
            Some(code) => Err(format!("{code}: {}", answer["error"].as_str().unwrap())),
        }
    }

    fn command(&self, line: &str) -> Result<Value, String> {
        Ok(self.call("command", json!({"line": line}))?["value"].take())
    }
}
