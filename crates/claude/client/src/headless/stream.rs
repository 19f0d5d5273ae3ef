//! Reads the client's `stream-json` output.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::Value;
use tenter_text::{Redacted, listed, one_line};

/// The client retries a 401 for minutes. Only its first retry can help, with a refreshed token.
const LOGIN_ATTEMPTS: u64 = 2;

/// Something that happens during a run.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// Claude calls a tool, as in "Edit src/lib.rs".
    Acts(String),
    /// Claude says this.
    Says(String),
    /// The session has cost this many dollars so far.
    Costs(f64),
    /// This call was not permitted.
    Denied(String),
    /// The client waits this long after an API error, and then tries again.
    Waits(ApiError, Duration),
    /// The context is full, and is being compacted.
    Compacts,
}

/// The kinds of API error, by what can be done about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiError {
    /// It passes with time.
    UsageLimit,
    /// It passes with time: the service or the network is down.
    Outage,
    /// The user must log in.
    Login,
    /// The user must pay.
    Billing,
    /// No request will work as configured, as with an unknown model.
    Configuration,
    /// This conversation's request was refused. A new one may be accepted.
    Request,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// Claude ended its turn with these words.
    Finished(String),
    /// The client gave up on the API.
    Api {
        /// The kind of error.
        error: ApiError,
        /// The client's words.
        message: String,
        /// When a usage limit resets, if the API said.
        resets: Option<DateTime<Utc>>,
    },
    /// It reached `--max-budget-usd`.
    OverBudget,
    /// The watcher asked for it.
    Stopped,
    /// The client ended in mid-run, for this reason.
    Crashed(String),
    /// The client ended before it began, as for an unknown flag.
    NeverBegan(String),
}

/// What has been read of a stream.
#[derive(Debug, Default)]
pub(super) struct Stream {
    pub has_begun: bool,
    /// Set at the end of a turn.
    pub end: Option<End>,
    folder: String,
    /// The client's name for the latest reply's error.
    error_name: String,
    resets: Option<DateTime<Utc>>,
}

impl Stream {
    /// Reads one line, and gives whether the cost may have grown.
    pub fn read(&mut self, line: &str, tell: &mut dyn FnMut(News)) -> bool {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        match (text(&message["type"]), text(&message["subtype"])) {
            ("system", "init") => {
                self.has_begun = true;

                self.folder = format!("{}/", text(&message["cwd"]));
            }
            ("system", "status") if message["status"] == "compacting" => tell(News::Compacts),
            ("system", "api_retry") => self.retry(&message, tell),
            ("rate_limit_event", _) => {
                let limit = &message["rate_limit_info"];
                let resets = limit["resetsAt"]
                    .as_i64()
                    .and_then(|seconds| DateTime::from_timestamp(seconds, 0));
                self.resets = if limit["status"] == "rejected" { resets } else { None };
            }
            ("control_response", _) => {
                let after_sign = text(&message["response"]["response"]["text"]).split('$').nth(1);
                let dollars = after_sign
                    .and_then(|rest| rest.split_whitespace().next()?.replace(',', "").parse().ok());
                if let Some(dollars) = dollars {
                    tell(News::Costs(dollars));
                }
            }
            ("assistant", _) => {
                self.reply(&message, tell);
                return true;
            }
            ("user", _) => return true,
            ("result", _) => self.result(&message, tell),
            _ => {}
        }
        false
    }

    fn reply(&mut self, message: &Value, tell: &mut dyn FnMut(News)) {
        self.error_name = text(&message["error"]).into();
        let is_leads = message["parent_tool_use_id"].is_null() && self.error_name.is_empty();
        for block in message["message"]["content"].as_array().into_iter().flatten() {
            match text(&block["type"]) {
                "tool_use" => tell(News::Acts(self.describe(&block["name"], &block["input"]))),
                "text" if is_leads => tell(News::Says(text(&block["text"]).into())),
                _ => {}
            }
        }
    }

    fn retry(&mut self, message: &Value, tell: &mut dyn FnMut(News)) {
        let name = text(&message["error"]);
        let error = ApiError::of(name, message["error_status"].as_u64());
        let is_hopeless = error == ApiError::Billing
            || (error == ApiError::Login && message["attempt"].as_u64() >= Some(LOGIN_ATTEMPTS));
        if is_hopeless {
            self.end = Some(End::Api { error, message: name.replace('_', " "), resets: None });
        } else {
            let delay = Duration::try_from_secs_f64(
                message["retry_delay_ms"].as_f64().unwrap_or(0.0) / 1000.0,
            );
            tell(News::Waits(error, delay.unwrap_or_default()));
        }
    }

    fn result(&mut self, message: &Value, tell: &mut dyn FnMut(News)) {
        if let Some(dollars) = message["total_cost_usd"].as_f64() {
            tell(News::Costs(dollars));
        }
        for denial in message["permission_denials"].as_array().into_iter().flatten() {
            tell(News::Denied(self.describe(&denial["tool_name"], &denial["tool_input"])));
        }
        let words = text(&message["result"]);
        self.end = Some(match text(&message["subtype"]) {
            "success" if message["is_error"] == true => End::Api {
                error: ApiError::of(&self.error_name, message["api_error_status"].as_u64()),
                message: Redacted::new(words, 300).to_string(),
                resets: self.resets,
            },
            "success" => End::Finished(words.into()),
            "error_max_budget_usd" => End::OverBudget,
            other => End::Crashed(
                Redacted::new(message["errors"][0].as_str().unwrap_or(other), 300).to_string(),
            ),
        });
    }

    fn describe(&self, tool: &Value, input: &Value) -> String {
        let keys =
            ["command", "file_path", "notebook_path", "pattern", "url", "query", "description"];
        let subject = keys.iter().find_map(|key| input[key].as_str()).unwrap_or_default();
        let subject = Redacted::new(subject.strip_prefix(&self.folder).unwrap_or(subject), 400);
        one_line(&format!("{} {subject}", text(tool)), 160)
    }
}

impl ApiError {
    fn of(name: &str, status: Option<u64>) -> Self {
        match (name, status) {
            ("billing_error" | "account_on_hold", _) | (_, Some(402)) => Self::Billing,
            (_, Some(401 | 403)) => Self::Login,
            _ if listed(
                "authentication_failed oauth_org_not_allowed cloud_credential_error",
                name,
            ) =>
            {
                Self::Login
            }
            ("rate_limit", _) | (_, Some(429)) => Self::UsageLimit,
            ("model_not_found", _) | (_, Some(404)) => Self::Configuration,
            ("server_error" | "overloaded", _) | (_, Some(408 | 500..)) | ("unknown", None) => {
                Self::Outage
            }
            _ => Self::Request,
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(messages: &[Value]) -> (Vec<News>, Option<End>) {
        let mut stream = Stream::default();
        let mut news = Vec::new();
        for message in messages {
            stream.read(&message.to_string(), &mut |item| news.push(item));
        }
        (news, stream.end)
    }

    #[test]
    fn an_api_error_is_known_although_its_subtype_is_success() {
        let (news, end) = read(&[
            json!({"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 60}}),
            json!({"type": "assistant", "error": "rate_limit", "message": {"content": [{"type": "text", "text": "Limit"}]}}),
            json!({"type": "result", "subtype": "success", "is_error": true, "result": "Limit", "total_cost_usd": 0.5}),
        ]);
        assert_eq!(news, [News::Costs(0.5)]);
        let resets = DateTime::from_timestamp(60, 0);
        assert_eq!(
            end,
            Some(End::Api { error: ApiError::UsageLimit, message: "Limit".into(), resets })
        );
    }

    #[test]
    fn a_login_gets_one_retry() {
        let retry = |attempt| json!({"type": "system", "subtype": "api_retry", "attempt": attempt, "error_status": 401});
        assert_eq!(read(&[retry(1)]).1, None);
        assert!(matches!(
            read(&[retry(1), retry(2)]).1,
            Some(End::Api { error: ApiError::Login, .. })
        ));
    }

    #[test]
    fn denials_and_the_cost_so_far_are_told() {
        let denial =
            json!({"tool_name": "Write", "tool_input": {"file_path": "/work/a\u{1b}[31m.txt"}});
        let (news, _) = read(&[
            json!({"type": "system", "subtype": "init", "cwd": "/work"}),
            json!("no object"),
            json!({"type": "control_response", "response": {"response": {"text": "Estimated cost:  $1.25\nTotal"}}}),
            json!({"type": "result", "subtype": "success", "permission_denials": [denial]}),
        ]);
        assert_eq!(news, [News::Costs(1.25), News::Denied("Write a.txt".into())]);
    }
}
