//! Only the holder of the address can command the node, and only within the scenario's folder.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{Page, site};
use crate::harness::{Folder, free_port};

#[test]
fn everything_but_metrics_needs_the_token() {
    let folder = site(&[("scenario.toml", "")]);
    let page = Page::open(&folder, &[]);
    let (pause, token) = (json!({"line": "pause"}), &page.token);
    for prefix in [
        "",
        "/0123456789abcdef0123456789abcdef",
        &format!("/{}", &token[..31]),
        "/metrics",
    ] {
        for route in [
            "/",
            "/main.js",
            "/tiles/3/0/0",
            "/api/file?name=scenario.toml",
        ] {
            assert_eq!(
                page.request(&format!("{prefix}{route}"), "", None).status,
                403
            );
        }
        assert_eq!(
            page.request(&format!("{prefix}/api/command"), "", Some(&pause))
                .status,
            403
        );
    }
    assert_eq!(page.node.ask("status")["paused"], false);

    let home = page.get("");
    assert!(home.text().contains("<canvas") && home.head.contains("default-src 'self'"));
    page.node.ask("create A m1a1 100,100");
    let metrics = page.request("/metrics", "", None);
    assert!(
        metrics.head.contains("text/plain; version=0.0.4"),
        "{}",
        metrics.head
    );
    assert!(metrics.text().contains("# TYPE cgf_"), "{}", metrics.text());
    assert!(!metrics.text().contains(token));
}

#[test]
fn another_site_cannot_command_the_node_even_with_the_token() {
    let folder = site(&[("scenario.toml", "")]);
    let page = Page::open(&folder, &["--set", "view.hosts=Range.test"]);
    let path = format!("/{}/api/command", page.token);
    let pause = |headers: &str| {
        page.request(&path, headers, Some(&json!({"line": "pause"})))
            .status
    };
    for headers in [
        "Host: other.test\r\n",
        "Host: localhost.other.test\r\n",
        "Host: other.test\r\nOrigin: http://other.test\r\n",
        "Origin: http://other.test\r\n",
        "Origin: http://127.0.0.1:1\r\n",
        "Origin: null\r\n",
    ] {
        assert_eq!(pause(headers), 403, "{headers}");
    }
    assert_eq!(
        page.request("/metrics", "Host: other.test\r\n", None)
            .status,
        403
    );
    assert_eq!(page.node.ask("status")["paused"], false);
    for host in [
        page.host.as_str(),
        "localhost:9000",
        "[::1]:9000",
        "range.test",
    ] {
        assert_eq!(
            pause(&format!("Host: {host}\r\nOrigin: http://{host}\r\n")),
            200,
            "{host}"
        );
    }
    assert_eq!(page.node.ask("status")["paused"], true);
}

#[test]
fn the_page_keeps_to_the_scenarios_folder() {
    let folder = site(&[
        ("scenario.toml", "behaviors = [\"../shared.toml\"]"),
        ("notes.txt", "notes"),
    ]);
    let private = "# private\n";
    folder.write("shared.toml", private);
    std::fs::create_dir_all(folder.path("site/.git")).unwrap();
    std::fs::create_dir_all(folder.path("site-b")).unwrap();
    symlink(folder.path(""), folder.path("site/up")).unwrap();
    for extension in ["toml", "png"] {
        symlink(
            folder.path("shared.toml"),
            folder.path(&format!("site/link.{extension}")),
        )
        .unwrap();
        symlink(
            folder.path("x"),
            folder.path(&format!("site/dangling.{extension}")),
        )
        .unwrap();
    }
    let page = Page::open(&folder, &[]);
    let listing =
        || ["", "site-b", "site/.git"].map(|it| folder.path(it).read_dir().unwrap().count());
    let (before, absolute) = (listing(), folder.path("x").display().to_string());

    for stem in [
        "../x",
        "../shared",
        "../site-b/x",
        &absolute,
        "up/x",
        "up/shared",
        "link",
        "dangling",
        ".git/x",
        ".x",
    ] {
        let draft = json!({"file": format!("{stem}.toml"), "text": "", "base": private});
        for refused in [
            page.command(&format!("view save {stem}.png")),
            page.command(&format!("save {stem}.toml replace")),
            page.command(&format!("checkpoint {stem}.toml")),
            page.command(&format!("restore {stem}.toml")),
            page.call("draft", draft.clone()),
            page.call("save", draft),
        ] {
            assert!(
                refused
                    .as_ref()
                    .is_err_and(|it| it.starts_with("forbidden")),
                "{stem}: {refused:?}"
            );
        }
        assert_eq!(page.get(&format!("api/file?name={stem}.toml")).status, 403);
    }
    assert_eq!(
        (listing(), folder.read("shared.toml").as_str()),
        (before, private)
    );
    assert_eq!(page.get("api/file?name=notes.txt").status, 403);
    let library = page.call("library", json!(null)).unwrap();
    assert!(
        library["outside"] == json!(["../shared.toml"])
            && !library.to_string().contains("# private")
    );
    assert!(page.command("watch").unwrap_err().starts_with("forbidden"));

    page.command("checkpoint now.cgfc").unwrap();
    page.command("restore now.cgfc").unwrap();
    assert!(folder.path("site/now.cgfc").exists());
    page.command("save ./copy.toml").unwrap();
    assert_eq!(
        page.get("api/file?name=copy.toml").text(),
        folder.read("site/copy.toml")
    );
    // The owner of the control socket is not confined.
    page.node.ask(&format!("save {absolute}.toml"));
    assert!(folder.path("x.toml").exists());
}

#[test]
fn the_view_is_off_unless_it_is_asked_for() {
    let folder = Folder::new();
    assert!(folder.node(free_port(), 1990, &[]).ask("view")["address"].is_null());
    let port = format!("network.port={}", free_port());
    let demo = |more: &[&str]| {
        folder.run(
            &[
                &["demo", "--count", "1", "--duration", "10ms", "--set", &port],
                more,
            ]
            .concat(),
        )
    };
    assert!(demo(&[]).ok().starts_with("plan view: http://127.0.0.1:"));
    assert!(!demo(&["--set", "view.listen=off"]).ok().contains("http"));
    demo(&["--set", "view.listen=somewhere"]).fails(1, &["view.listen", "127.0.0.1:8080"]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("view.listen={}", taken.local_addr().unwrap().port());
    demo(&["--set", &listen]).fails(1, &["view.listen: cannot listen on 127.0.0.1:"]);
}
