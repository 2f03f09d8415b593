//! Who may talk to the server: a page on this machine that knows the secret.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use constant_time_eq::constant_time_eq;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

const LONGEST_ADDRESS: usize = 256;

pub struct Guard {
    /// The first part of every path.
    pub secret: String,
    /// A path that leads to the secret once. The browser is started with it, since any user can read a command line.
    pub ticket: String,
    is_ticket_used: AtomicBool,
}

fn random_word() -> anyhow::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("cannot make a secret for the page: {error}"))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

/// Any port will do, since `ssh -L` may give the page another.
fn is_from_here(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|it: &HeaderValue| it.to_str().unwrap_or_default());
    let Some(host) = text(header::HOST).filter(|it| !it.contains('@')) else { return false };
    host.parse::<Authority>().is_ok_and(|it| ["127.0.0.1", "localhost", "[::1]"].contains(&it.host()))
        && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

impl Guard {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { secret: random_word()?, ticket: random_word()?, is_ticket_used: AtomicBool::new(false) })
    }

    /// The response to a request that goes no further.
    fn stop(&self, request: &Request) -> Option<Response> {
        let refuse = |status, reason: &'static str| Some((status, reason).into_response());
        let path = request.uri().path().trim_start_matches('/');
        let is_given =
            |word: &str| constant_time_eq(path.split('/').next().unwrap_or_default().as_bytes(), word.as_bytes());
        let home = || Some(Redirect::to(&format!("/{}/", self.secret)).into_response());
        if request.uri().to_string().len() > LONGEST_ADDRESS {
            refuse(StatusCode::URI_TOO_LONG, "The address is too long.\n")
        } else if !is_from_here(request.headers()) {
            refuse(StatusCode::FORBIDDEN, "glwhy answers only its own page, at 127.0.0.1 or localhost.\n")
        } else if is_given(&self.ticket) && !self.is_ticket_used.swap(true, Relaxed) {
            home()
        } else if !is_given(&self.secret) {
            refuse(StatusCode::FORBIDDEN, "Open the whole address that glwhy has printed in its terminal.\n")
        } else if !path.contains('/') {
            home()
        } else {
            None
        }
    }
}

/// Stands before every route.
pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.stop(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    let policy = format!("{}; frame-ancestors 'none'", glwhy_page::POLICY.trim());
    let headers = [
        (header::CONTENT_SECURITY_POLICY, &*policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    response.headers_mut().extend(headers.into_iter().filter_map(|(name, value)| Some((name, value.parse().ok()?))));
    response
}
