//! A scripted model: the Messages API on loopback.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// One reply of the model.
#[derive(Clone, Debug)]
pub struct Turn {
    blocks: Vec<Value>,
    input_tokens: u64,
    status: u16,
}

/// A reply in words, which ends the turn.
pub fn say(text: &str) -> Turn {
    Turn { blocks: vec![json!({"type": "text", "text": text})], input_tokens: 1000, status: 200 }
}

/// A tool call.
pub fn call(tool: &str, input: Value) -> Turn {
    let mut block = json!({"type": "tool_use", "name": tool});
    block["input"] = input;
    Turn { blocks: vec![block], ..say("") }
}

/// A Bash call.
pub fn bash(command: &str) -> Turn {
    call("Bash", json!({"command": command}))
}

/// A Write call.
pub fn write(path: impl AsRef<std::path::Path>, content: &str) -> Turn {
    call("Write", json!({"file_path": path.as_ref(), "content": content}))
}

impl Turn {
    /// An API error.
    pub fn error() -> Self {
        Self { status: 400, ..say("") }
    }

    /// A 529.
    pub fn overloaded() -> Self {
        Self { status: 529, ..say("") }
    }

    /// A subscription's usage limit.
    pub fn usage_limit() -> Self {
        Self { status: 429, ..say("") }
    }

    /// Both in one reply, so that tool calls run in parallel.
    pub fn and(mut self, other: Self) -> Self {
        self.blocks.extend(other.blocks);
        self
    }

    /// The same reply, reporting a context of this size.
    pub fn with_tokens(self, input_tokens: u64) -> Self {
        Self { input_tokens, ..self }
    }

    pub(crate) fn events(&self, model: &Value) -> String {
        static IDS: AtomicUsize = AtomicUsize::new(0);
        let id = |kind: &str| {
            format!("{kind}_{}_{:020}", std::process::id(), IDS.fetch_add(1, Ordering::Relaxed))
        };
        let usage = json!({"input_tokens": self.input_tokens, "output_tokens": 1});
        let message = json!({"id": id("msg"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
        let mut events = vec![json!({"type": "message_start", "message": message})];
        for (index, block) in self.blocks.iter().enumerate() {
            let (empty, delta) = if block["type"] == "text" {
                (
                    json!({"type": "text", "text": ""}),
                    json!({"type": "text_delta", "text": block["text"]}),
                )
            } else {
                let empty = json!({"type": "tool_use", "id": id("toolu"), "name": block["name"], "input": {}});
                (
                    empty,
                    json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}),
                )
            };
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": empty}),
            );
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let reason = if self.blocks.iter().any(|block| block["type"] == "tool_use") {
            "tool_use"
        } else {
            "end_turn"
        };
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 10}}));
        events.push(json!({"type": "message_stop"}));
        events.iter().fold(String::new(), |mut stream, event| {
            write!(stream, "event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
                .unwrap();
            stream
        })
    }
}

fn usage_limit_headers() -> impl Iterator<Item = Header> {
    let in_an_hour = (UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600).to_string();
    let fields = [
        ("status", "rejected".into()),
        ("representative-claim", "five_hour".into()),
        ("reset", in_an_hour),
    ];
    fields.into_iter().map(|(name, value)| {
        Header::from_bytes(format!("anthropic-ratelimit-unified-{name}"), value).unwrap()
    })
}

/// What the client sent to the model.
#[derive(Clone, Debug)]
pub struct Request(pub Value);

impl Request {
    /// All text of the conversation.
    pub fn text(&self) -> String {
        strings(&self.0["messages"])
    }

    /// The text that came after the model's last reply.
    pub fn news(&self) -> String {
        let messages = self.0["messages"].as_array().unwrap();
        let start = messages
            .iter()
            .rposition(|message| message["role"] == "assistant")
            .map_or(0, |last| last + 1);
        messages[start..].iter().map(strings).collect()
    }

    /// How many replies the conversation already has.
    pub fn replies(&self) -> usize {
        self.0["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == "assistant")
            .count()
    }

    /// For a subagent whose brief holds `SUBTASK word`, that word.
    pub fn subtask(&self) -> Option<String> {
        let opening = strings(&self.0["messages"][0]);
        Some(opening.split_once("SUBTASK ")?.1.split_whitespace().next()?.into())
    }

    fn is_summary(&self) -> bool {
        self.news().contains("Respond with TEXT ONLY")
    }

    pub(crate) fn has_tools(&self) -> bool {
        self.0["tools"].as_array().is_some_and(|tools| !tools.is_empty())
    }
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

type Interception = Box<dyn FnMut(&Request) -> Option<Turn> + Send>;

#[derive(Default)]
struct Script {
    turns: std::collections::VecDeque<Turn>,
    interception: Option<Interception>,
    requests: Vec<Request>,
}

/// Plays the lead's turns in order, then says "ok" for ever. Every summary that it writes is
/// "done".
pub struct Model {
    server: Arc<Server>,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub(crate) fn start() -> Self {
        let model =
            Self { server: Arc::new(Server::http("127.0.0.1:0").unwrap()), script: Arc::default() };
        let server = model.server.clone();
        let script = model.script.clone();
        thread::spawn(move || {
            for mut http in server.incoming_requests() {
                let mut body = String::new();
                let _ = http.as_reader().read_to_string(&mut body);
                let request = Request(serde_json::from_str(&body).unwrap_or_default());
                let (status, kind, body) = if http.url().contains("count_tokens")
                    || !request.0["messages"].is_array()
                {
                    (200, "application/json", json!({"input_tokens": 100}).to_string())
                } else {
                    match script.lock().unwrap().answer(&request) {
                        turn @ Turn { status: 200, .. } => {
                            (200, "text/event-stream", turn.events(&request.0["model"]))
                        }
                        Turn { status, .. } => {
                            let error = json!({"type": "error", "error": {"type": "invalid_request_error", "message": "scripted"}});
                            (status, "application/json", error.to_string())
                        }
                    }
                };
                let kind = Header::from_bytes("content-type", kind).unwrap();
                let mut response =
                    Response::from_string(body).with_status_code(status).with_header(kind);
                if status == 429 {
                    usage_limit_headers().for_each(|header| response.add_header(header));
                }
                let _ = http.respond(response);
            }
        });
        model
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Sets the lead's next turns.
    pub fn will(&self, turns: impl IntoIterator<Item = Turn>) {
        self.script.lock().unwrap().turns = turns.into_iter().collect();
    }

    /// Lets `interception` answer first: for subagents, and for acting in mid-conversation.
    pub fn intercept(&self, interception: impl FnMut(&Request) -> Option<Turn> + Send + 'static) {
        self.script.lock().unwrap().interception = Some(Box::new(interception));
    }

    /// The requests since the last call, without those for summaries.
    pub(crate) fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.script.lock().unwrap().requests)
    }
}

impl Script {
    fn answer(&mut self, request: &Request) -> Turn {
        if request.is_summary() {
            return say("<summary>done</summary>");
        }
        let intercepted = self.interception.as_mut().and_then(|interception| interception(request));
        self.requests.extend(request.has_tools().then(|| request.clone()));
        let is_leads = request.has_tools() && request.subtask().is_none();
        intercepted
            .or_else(|| is_leads.then(|| self.turns.pop_front())?)
            .unwrap_or_else(|| say("ok"))
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
