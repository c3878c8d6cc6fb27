//! Who may use the page: only those with the token, and never another site on their behalf.

use std::fs::File;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::sides::Sides;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    // The token is in the address.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    /// The first segment of every path. A cookie would also go to the machine's other ports.
    pub token: String,
    loopback: bool,
    hosts: Vec<String>,
    pub sides: Arc<Sides>,
}

/// 128 random bits.
pub fn new_token() -> anyhow::Result<String> {
    let mut bytes = [0; 16];
    let read = File::open("/dev/urandom").and_then(|mut it| it.read_exact(&mut bytes));
    read.context("cannot make a token for the plan view")?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Takes as long wherever the first difference is.
pub fn is_same_token(given: &str, token: &str) -> bool {
    let pairs = given.bytes().zip(token.bytes());
    given.len() == token.len() && pairs.fold(0, |all, (a, b)| all | (a ^ b)) == 0
}

impl Guard {
    pub fn new(listening: IpAddr, hosts: &[String]) -> anyhow::Result<Self> {
        Ok(Self {
            token: new_token()?,
            sides: Arc::default(),
            loopback: listening.is_loopback(),
            hosts: hosts.to_vec(),
        })
    }

    /// A path of the page, as a route.
    pub fn under(&self, path: &str) -> String {
        format!("/{}/{path}", self.token)
    }

    /// Whether a request's `Host` is ours. This stops another site that points its own name at this
    /// machine.
    fn knows_host(&self, authority: &str) -> bool {
        let Ok(authority) = authority.parse::<Authority>() else {
            return false;
        };
        let host = authority.host().trim_matches(['[', ']']).to_lowercase();
        let is_ours = |address: IpAddr| address.is_loopback() || !self.loopback;
        host == "localhost" || host.parse().is_ok_and(is_ours) || self.hosts.contains(&host)
    }

    fn knows_token(&self, path: &str) -> bool {
        let given = path.split('/').nth(1).unwrap_or_default();
        is_same_token(given, &self.token) || self.sides.find(path).is_some()
    }

    fn admit(&self, request: &Request) -> Result<(), &'static str> {
        let text = |name| {
            request
                .headers()
                .get(name)
                .map(|it| it.to_str().unwrap_or_default())
        };
        let (host, path) = (text(header::HOST).unwrap_or_default(), request.uri().path());
        // On a network, a collector knows the machine by any name.
        let is_metrics = path == "/metrics";
        if !self.knows_host(host) && (self.loopback || !is_metrics) {
            return Err("This node is not known by that name. Add it to view.hosts.\n");
        }
        let is_ours = |origin: &str| {
            let rest = origin
                .strip_prefix("http://")
                .or(origin.strip_prefix("https://"));
            rest.is_some_and(|it| it.eq_ignore_ascii_case(host))
        };
        if !text(header::ORIGIN).is_none_or(is_ours) {
            return Err("Other sites cannot use this node.\n");
        }
        if is_metrics && !self.sides.is_empty() {
            return Err(
                "The counters would tell a side of the enemy. They are now at `metrics` under the \
                 instructor's address.\n",
            );
        }
        if !is_metrics && !self.knows_token(path) {
            return Err(
                "Open the whole address that the node printed. `cgf-node ctl view` shows it again.\n",
            );
        }
        Ok(())
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(why) => (StatusCode::FORBIDDEN, why).into_response(),
    };
    for (name, value) in HEADERS {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}
