//! The server on loopback, spoken to by hand and by the real client.
#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod client;
mod protocol;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::{Value, json};
use testkit::{SOON, Sandbox, eventually};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tenter-server");
const TOKEN: &str = "test-token";
const POLICY: &str =
    "instructions = 'Ship on Tuesdays.'\n[commands]\ndeny = ['launch rockets']\nask = ['deploy']\n";

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Server {
    process: Running,
    address: String,
    policy: PathBuf,
    audit: PathBuf,
    errors: PathBuf,
}

impl Server {
    /// A server called `name`, on the sandbox's one policy file.
    fn start(sandbox: &Sandbox, name: &str) -> Self {
        let policy = sandbox.root().join("policy.toml");
        let audit = sandbox.root().join(format!("{name}.jsonl"));
        let errors = sandbox.root().join(format!("{name}.log"));
        sandbox.write(&policy, POLICY);
        let mut command = Command::new(PROGRAM);
        command.args(["--listen", "0", "--policy"]).arg(&policy).arg("--audit").arg(&audit);
        command.env("TENTER_POLICY_TOKEN", TOKEN).stderr(File::create(&errors).unwrap());
        let process = Running(command.spawn().unwrap());
        let mut server = Self { process, address: String::new(), policy, audit, errors };
        server.wait_for_report("\n");
        let report = fs::read_to_string(&server.errors).unwrap();
        server.address = report.split_once("listening on http://").unwrap().1.trim().into();
        server
    }

    fn wait_for_report(&self, text: &str) {
        eventually(text, SOON, || fs::read_to_string(&self.errors).unwrap().contains(text));
    }

    /// A connection on which `start` has been sent.
    fn begin(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(SOON)).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    fn get(&self, path: &str) -> String {
        response(self.begin(&format!("GET {path} HTTP/1.1\r\nconnection: close\r\n\r\n")))
    }

    fn post(&self, token: &str, body: &str) -> String {
        response(self.begin(&(head(token, body.len()) + body)))
    }

    fn decision(&self, tool: &str, line: &str) -> String {
        let response = self.post(TOKEN, &event(tool, line));
        let reply: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        reply["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass").into()
    }

    fn terminate(&self) {
        let id = self.process.0.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill $0", &id]).status().unwrap().success());
    }
}

fn event(tool: &str, line: &str) -> String {
    let input = json!({"command": line});
    json!({"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": tool, "tool_input": input})
        .to_string()
}

fn head(token: &str, length: usize) -> String {
    format!(
        "POST / HTTP/1.1\r\nauthorization: Bearer {token}\r\ncontent-length: {length}\r\n\
         connection: close\r\n\r\n"
    )
}

fn response(mut stream: TcpStream) -> String {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}
