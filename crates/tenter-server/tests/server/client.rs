//! The real client, with the settings that the server prints. Every command is a mock.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use testkit::{Printed, Run, SOON, Sandbox, assert_has, bash, eventually};

use crate::{PROGRAM, Running, Server, TOKEN};

const WITH_TOKEN: &[(&str, &str)] = &[("TENTER_POLICY_TOKEN", TOKEN)];

fn use_server_at(sandbox: &Sandbox, address: &str) {
    let url = format!("http://{address}/");
    let settings = Printed::of(Command::new(PROGRAM).args(["settings", "--url", &url])).success();
    sandbox.write(sandbox.home.join(".claude/settings.json"), &settings);
    sandbox.mock("launch", "touch \"launched-$1\"");
}

/// What Claude hears when it runs `lines` in bypass mode. A hook may fail here.
fn told(sandbox: &Sandbox, environment: &[(&str, &str)], lines: &[&str]) -> String {
    let mut client = sandbox.bare_client();
    client.environment = environment;
    client.model.will(lines.iter().map(|line| bash(line)));
    let flags = "-p Go. --permission-mode bypassPermissions --output-format stream-json --verbose";
    Printed::of(client.command().args(flags.split(' '))).success()
}

#[test]
fn a_command_is_allowed_or_denied_by_the_policy_of_the_moment() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    use_server_at(&sandbox, &server.address);
    let heard = told(&sandbox, WITH_TOKEN, &["launch boats", "launch rockets"]);
    assert_has(&heard, &["Your organisation's policy", "`launch rockets` forbids"]);
    assert!(sandbox.has("launched-boats") && !sandbox.has("launched-rockets"));

    sandbox.write(&server.policy, "commands.ask = ['launch kites']");
    server.wait_for_report("reloaded");
    told(&sandbox, WITH_TOKEN, &["launch kites", "launch rockets"]);
    assert!(!sandbox.has("launched-kites") && sandbox.has("launched-rockets"));
}

#[test]
fn nothing_runs_with_a_wrong_token_or_without_the_server() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    use_server_at(&sandbox, &server.address);
    assert_has(&told(&sandbox, &[("TENTER_POLICY_TOKEN", "wrong")], &["launch boats"]), &["401"]);
    told(&sandbox, &[], &["launch boats"]);
    drop(server);
    told(&sandbox, WITH_TOKEN, &["launch boats"]);
    assert!(!sandbox.has("launched-boats"));
}

#[test]
fn claude_has_the_standing_rules_once() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    use_server_at(&sandbox, &server.address);
    let mut client = sandbox.bare_client();
    client.environment = WITH_TOKEN;
    let copies = |run: &Run| run.requests.last().unwrap().text().matches("on Tuesdays").count();
    let first = client.run("One.");
    assert_eq!([copies(&first), copies(&client.resume(&first, "Two."))], [1, 1]);
    client.resume(&first, "/compact");
    assert_eq!(copies(&client.resume(&first, "Three.")), 1);
}

#[test]
fn behind_nginx_one_of_two_replicas_may_die() {
    let sandbox = Sandbox::without_git();
    let [first, second] = ["a", "b"].map(|name| Server::start(&sandbox, name));
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let configuration = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
         http {{
             access_log off; {}
             upstream tenter {{ server {}; server {}; }}
             server {{
                 listen {address};
                 location / {{
                     proxy_pass http://tenter;
                     proxy_next_upstream error timeout http_503 non_idempotent;
                 }}
             }}
         }}",
        folders.map(|name| format!("{name}_temp_path {name};")).concat(),
        first.address,
        second.address,
    );
    sandbox.write("nginx.conf", &configuration);
    let mut nginx = sandbox.command("nginx");
    nginx.args(["-e", "nginx.log", "-c", "nginx.conf", "-p"]).arg(&sandbox.project);
    let _nginx = Running(nginx.spawn().expect("nginx is on the PATH"));
    eventually("nginx listens", SOON, || TcpStream::connect(&address).is_ok());
    use_server_at(&sandbox, &address);

    told(&sandbox, WITH_TOKEN, &["launch 1", "launch 2"]);
    eventually("both have decided", SOON, || {
        [&first, &second].iter().all(|server| sandbox.read(&server.audit).contains("launch"))
    });
    drop(first);
    told(&sandbox, WITH_TOKEN, &["launch 3", "launch 4", "launch rockets", "launch 5"]);
    assert!((1..=5).all(|number| sandbox.has(&format!("launched-{number}"))));
    assert!(!sandbox.has("launched-rockets"));
}
