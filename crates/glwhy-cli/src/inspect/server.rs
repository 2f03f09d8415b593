//! The page's HTTP server. It has a thread of its own, and hands every request to the command's main loop.

use super::guard::{self, Guard};
use crate::system::signals;
use anyhow::Context;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use glwhy_page::{Json, Query};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;
use tokio::sync::{oneshot, watch};
use tokio_stream::wrappers::WatchStream;
use tokio_stream::{StreamExt, StreamMap};

const LARGEST_BODY: usize = 1024;
const MOST_WAITING_REQUESTS: usize = 256;
/// A page that is gone without a word shows when it is next written to.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase", deny_unknown_fields)]
pub enum Control {
    /// Holds the next frame, or steps to it, after so many seconds.
    Hold {
        seconds: u8,
    },
    Resume {},
    Choose {
        window: (usize, u32),
    },
}

/// Takes an answer, or the reason why there is none.
pub type Asker = oneshot::Sender<Result<Json, String>>;

pub enum Request {
    Control(Control),
    Query(Query, Asker),
}

/// What is sent to every open page as it changes. A page that opens gets the latest of each.
#[derive(Clone, Copy)]
pub enum Topic {
    State,
    Run,
    Preview,
}

const TOPIC_NAMES: [&str; 3] = ["state", "run", "preview"];

pub struct Server {
    guard: Arc<Guard>,
    origin: String,
    /// Until it is started.
    idle: Option<(TcpListener, Shared)>,
    requests: Receiver<Request>,
    topics: [watch::Sender<Json>; 3],
}

#[derive(Clone)]
struct Shared {
    requests: SyncSender<Request>,
    topics: [watch::Sender<Json>; 3],
}

impl Server {
    /// Takes a port. Connections wait until [`Self::start`].
    pub fn bind() -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1 for --inspect")?;
        listener.set_nonblocking(true)?;
        let origin = format!("http://{}", listener.local_addr()?);
        let (sender, requests) = mpsc::sync_channel(MOST_WAITING_REQUESTS);
        let topics = TOPIC_NAMES.map(|_| watch::Sender::new("null".into()));
        let idle = Some((listener, Shared { requests: sender, topics: topics.clone() }));
        Ok(Self { guard: Guard::new()?.into(), origin, idle, requests, topics })
    }

    pub fn address(&self) -> String {
        format!("{}/{}/", self.origin, self.guard.secret)
    }

    /// An address that leads to the page once.
    pub fn single_use_address(&self) -> String {
        format!("{}/{}", self.origin, self.guard.ticket)
    }

    /// Starts the thread. Call it with signals blocked.
    pub fn start(&mut self) -> std::io::Result<()> {
        let Some((listener, shared)) = self.idle.take() else { return Ok(()) };
        let path = |rest: &str| format!("/{}/{rest}", self.guard.secret);
        let router = Router::new()
            .route(&path(""), get(async || Html(glwhy_page::live())))
            .route(&path("events"), get(events))
            .route(&path("control"), post(control))
            .route(&path("answers/{*query}"), get(answer))
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(middleware::from_fn_with_state(self.guard.clone(), guard::check))
            .with_state(shared);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await };
        std::thread::Builder::new().spawn(move || runtime.block_on(serve)).map(drop)
    }

    pub fn next_request(&self) -> Option<Request> {
        self.requests.try_recv().ok()
    }

    pub fn has_pages(&self) -> bool {
        self.topics[0].receiver_count() > 0
    }

    /// Pages hear only of a change.
    pub fn publish(&self, topic: Topic, value: &impl Serialize) {
        let json: Json = serde_json::to_string(value).unwrap_or_default().into();
        self.topics[topic as usize].send_if_modified(|old| *std::mem::replace(old, json.clone()) != *json);
    }
}

impl Shared {
    fn pass_on(&self, request: Request) -> Result<(), (StatusCode, String)> {
        self.requests.try_send(request).map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "glwhy is busy".to_owned()))?;
        signals::wake_main_loop();
        Ok(())
    }
}

async fn events(State(shared): State<Shared>) -> Response {
    let streams = shared.topics.iter().map(|it| WatchStream::new(it.subscribe()));
    let news = StreamMap::from_iter(TOPIC_NAMES.into_iter().zip(streams));
    signals::wake_main_loop();
    let events = news.map(|(name, json)| Ok::<_, Infallible>(Event::default().event(name).data(json)));
    Sse::new(events).keep_alive(KeepAlive::new().interval(HEARTBEAT)).into_response()
}

async fn control(State(shared): State<Shared>, axum::Json(control): axum::Json<Control>) -> impl IntoResponse {
    shared.pass_on(Request::Control(control)).map(|()| StatusCode::NO_CONTENT)
}

async fn answer(State(shared): State<Shared>, Path(query): Path<String>) -> Result<Response, (StatusCode, String)> {
    let query = query.parse().map_err(|reason: &str| (StatusCode::NOT_FOUND, reason.to_owned()))?;
    let (asker, answer) = oneshot::channel();
    shared.pass_on(Request::Query(query, asker))?;
    let json = answer.await.unwrap_or_else(|_| Err("the frame is no longer held".to_owned()));
    let json = json.map_err(|reason| (StatusCode::CONFLICT, reason))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json.to_string()).into_response())
}
