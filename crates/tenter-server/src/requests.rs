//! From one HTTP request to its response.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONNECTION, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Method, Request, Response, StatusCode};
use subtle::ConstantTimeEq;
use tokio::time::timeout;

use crate::{Server, decision};

/// The time that a sender has for its headers, and again for its body.
pub const READ_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_BODY_BYTES: usize = 1 << 20;
/// A larger event is judged on a thread of its own, so that it holds up no other.
const LARGE_BODY_BYTES: usize = 8 << 10;

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";
const PROMETHEUS: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Why a request gets no decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotFound,
    Unauthorized,
    TooLarge,
    TooSlow,
    Malformed,
    AuditBehind,
}

impl Refusal {
    pub const ALL: [Self; 6] = [
        Self::NotFound,
        Self::Unauthorized,
        Self::TooLarge,
        Self::TooSlow,
        Self::Malformed,
        Self::AuditBehind,
    ];

    pub fn status(self) -> StatusCode {
        match self {
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::AuditBehind => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::NotFound => "POST a hook event, or GET /healthz or /metrics\n",
            Self::Unauthorized => "send the policy's token, which belongs in TENTER_POLICY_TOKEN\n",
            Self::TooLarge => "an event is at most 1 MiB\n",
            Self::TooSlow => "the event did not arrive within 3 seconds\n",
            Self::Malformed => "the body is not the JSON of a hook event\n",
            Self::AuditBehind => "the audit log cannot be written\n",
        }
    }
}

pub async fn answer(
    server: Arc<Server>,
    peer: IpAddr,
    request: Request<Incoming>,
) -> Response<Full<Bytes>> {
    let answered = match (request.method(), request.uri().path()) {
        (&Method::POST, _) => decide(&server, peer, request).await.map(|it| response(JSON, it)),
        (&Method::GET | &Method::HEAD, "/healthz") if server.audit.is_behind() => {
            Err(Refusal::AuditBehind)
        }
        (&Method::GET | &Method::HEAD, "/healthz") => Ok(response(TEXT, "ok\n")),
        (&Method::GET, "/metrics") => {
            Ok(response(PROMETHEUS, server.metrics.render(&server.policy.current())))
        }
        _ => Err(Refusal::NotFound),
    };
    answered.unwrap_or_else(|refusal| refuse(&server, refusal))
}

async fn decide(
    server: &Arc<Server>,
    peer: IpAddr,
    request: Request<Incoming>,
) -> Result<String, Refusal> {
    if !has_token(&request, &server.token) {
        return Err(Refusal::Unauthorized);
    }
    let event = read(request.into_body()).await?;
    if server.audit.is_behind() {
        return Err(Refusal::AuditBehind);
    }
    let reply = if event.len() > LARGE_BODY_BYTES {
        let server = Arc::clone(server);
        let judging = tokio::task::spawn_blocking(move || decision::reply(&server, peer, event));
        judging.await.unwrap_or_default()
    } else {
        decision::reply(server, peer, event)
    };
    reply.ok_or(Refusal::Malformed)
}

fn has_token(request: &Request<Incoming>, token: &str) -> bool {
    let credentials = request.headers().get(AUTHORIZATION).and_then(|it| it.to_str().ok());
    credentials.and_then(|it| it.split_once(' ')).is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("Bearer")
            && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
    })
}

async fn read(body: Incoming) -> Result<Vec<u8>, Refusal> {
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    match timeout(READ_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes().into()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Refusal::TooLarge),
        Ok(Err(_)) => Err(Refusal::Malformed),
        Err(_) => Err(Refusal::TooSlow),
    }
}

fn refuse(server: &Server, refusal: Refusal) -> Response<Full<Bytes>> {
    server.metrics.count_refusal(refusal);
    let mut response = response(TEXT, refusal.explanation());
    *response.status_mut() = refusal.status();
    let headers = response.headers_mut();
    headers.insert(CONNECTION, HeaderValue::from_static("close"));
    if refusal == Refusal::Unauthorized {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

fn response(content_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
