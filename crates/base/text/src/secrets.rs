//! Finds tokens, keys and passwords in free text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

const MASK: &str = "[redacted]";

/// One way in which a secret shows up.
struct Shape {
    /// Lower-case text that every match holds. The pattern is compiled only once one is seen.
    hints: &'static [&'static str],
    /// The last group that took part is the secret.
    pattern: &'static str,
    /// Whether what was found is a secret, and not an ordinary word in its place.
    accepts: fn(&str) -> bool,
}

macro_rules! secret_name {
    () => {
        concat!(
            r"(?i:passw(?:or)?d|passphrase|(?-i:_PASS|_PWD|_PW)|secret|token|credentials?",
            r"|(?:api|access|private|secret|auth|account|signing|encryption|license|master)",
            r"[_ -]?key(?:_base)?)",
        )
    };
}

const NAMES: &[&str] = &["pass", "_pw", "secret", "token", "credential", "key"];

const SHAPES: [Shape; 14] = [
    Shape {
        hints: &["private key"],
        pattern: r"(?s)-----BEGIN[A-Z ]* PRIVATE KEY[A-Z ]*-----.*?(?:-----END[A-Z ]*-----|\z)",
        accepts: |_| true,
    },
    Shape {
        hints: &[
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "glpat-",
            "xox",
            "xapp-",
            "_live_",
            "k_test_",
            "whsec_",
        ],
        pattern: r"(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|whsec_)[\w-]{10,}",
        accepts: |_| true,
    },
    Shape {
        hints: &["sk-", "npm_", "hf_", "pypi-", "aiza", "ya29.", "sg.", "dop_v1_", "shpat_"],
        pattern: r"\b(?:sk-ant-|sk-proj-|sk-|npm_|hf_|pypi-|AIza|ya29\.|SG\.|dop_v1_|shpat_)([\w.-]{16,})",
        accepts: |value| value.split(['_', '-', '.']).any(|part| part.len() >= 16 || is_odd(part)),
    },
    Shape {
        hints: &["akia", "asia"],
        pattern: r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        accepts: |_| true,
    },
    Shape { hints: &["eyj"], pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*", accepts: |_| true },
    Shape {
        hints: &["://"],
        pattern: concat!(
            r"://[^\s/:@]*:([^\s/]+)@",
            r"|hooks\.slack\.com/services/([\w/]+)",
            r"|discord\.com/api/webhooks/([\w/-]+)",
        ),
        accepts: is_literal,
    },
    Shape {
        hints: &["authorization", "cookie:"],
        pattern: concat!(
            r#"(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) +([\w.~+/=-]{6,})"#,
            r#"|cookie: *(\w+=[^\n"']+)"#,
        ),
        accepts: |value| !value.contains('$'),
    },
    Shape { hints: &["bearer "], pattern: r"(?i)bearer +([\w.~+/=-]{8,})", accepts: is_odd },
    Shape {
        hints: &["curl", "mysql", "sshpass", "docker login"],
        pattern: concat!(
            r#"curl\b[^\n]*? (?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)"#,
            r#"|mysql\w*[^\n]*? -p["']?([^\s"'-][^\s"']+)"#,
            r#"|(?:sshpass|docker login)\b[^\n]*? -p ?["']?([^\s"']+)"#,
        ),
        accepts: is_literal,
    },
    // `NAME=value`, `"name": "value"`, `--password value`: the form alone marks a value.
    Shape {
        hints: NAMES,
        pattern: concat!(
            secret_name!(),
            r#"(?:=([^\s"'`&;=\\]+)|\\?["']? *[:=] *(?:\\?"([^"\\\n]+)|'([^'\n]+)))"#,
            r#"|--password +["']?([^\s"'-][^\s"']*)"#
        ),
        accepts: is_literal,
    },
    // `token: value`, `the password is value`: prose looks the same, so the value must look odd.
    Shape {
        hints: NAMES,
        pattern: concat!(
            r"(?:",
            secret_name!(),
            r"(?: *(?:[:=]|：) *| is )|--[\w-]*",
            secret_name!(),
            r" +|_KEY=|(?i:password) )",
            r#"["'`]?([!#-&*+\--9=?-Z^_a-z~]+)"#,
        ),
        accepts: is_odd,
    },
    // `my token value`, `https://value@host`: only its length tells it from a name.
    Shape {
        hints: NAMES,
        pattern: concat!(secret_name!(), r" ([\w+/=-]{16,})"),
        accepts: is_one_odd_run,
    },
    Shape { hints: &["://"], pattern: r"://([\w-]{16,})@", accepts: is_one_odd_run },
    Shape { hints: &[], pattern: r"[A-Za-z0-9+]{32,}={0,2}", accepts: is_random },
];

/// Written out, as opposed to a variable, a placeholder or a switch.
fn is_literal(value: &str) -> bool {
    value.len() >= 3
        && !value.starts_with(['$', '<', '{', '%', '*'])
        && !value.starts_with(MASK)
        && !["true", "false", "none", "null"].contains(&value.to_lowercase().as_str())
}

/// Unlike a word, a number or a file name.
fn is_odd(value: &str) -> bool {
    let value = value.trim_end_matches('.');
    let is_file = value.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 4);
    let mixed = value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic());
    is_literal(value) && value.len() >= 7 && mixed && !is_file
}

fn is_one_odd_run(value: &str) -> bool {
    value.split(['_', '-', '/']).any(|run| run.len() >= 12 && is_odd(run))
}

/// Changes between capitals, small letters and digits far more often than a name or a hash does.
fn is_random(value: &str) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let class = |byte: &u8| classes.iter().position(|is| is(byte));
    let changes =
        value.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    classes.iter().all(|is| value.as_bytes().iter().any(is)) && changes * 2 > value.len()
}

impl Shape {
    fn may_occur_in(&self, lower_case: &str) -> bool {
        match self.hints {
            [] => lower_case
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '+')
                .any(|run| run.len() >= 32),
            hints => hints.iter().any(|hint| lower_case.contains(hint)),
        }
    }
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
    let lower_case = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (shape, compiled) in
        SHAPES.iter().zip(&COMPILED).filter(|(shape, _)| shape.may_occur_in(&lower_case))
    {
        // ASCII classes compile a hundred times faster than Unicode ones.
        let regex = compiled.get_or_init(|| {
            Regex::new(&format!("(?-u){}", shape.pattern)).expect("a tested pattern")
        });
        for groups in regex.captures_iter(text.as_bytes()) {
            let Some(secret) = groups.iter().flatten().last() else { continue };
            let range =
                text.floor_char_boundary(secret.start())..text.ceil_char_boundary(secret.end());
            if (shape.accepts)(&text[range.clone()]) {
                found.push(range);
            }
        }
    }
    found.sort_by_key(|range| range.start);
    found
}

/// Whether `text` holds something that [`redact`] would mask.
pub fn has_secret(text: &str) -> bool {
    !secrets(text).is_empty()
}

/// `remark`, which quotes pieces of `source`, or a mask if `source` holds a secret: cut off from
/// the words around it, a secret can no longer be found.
pub fn unless_secret<'a>(remark: &'a str, source: &str) -> &'a str {
    if source.len() > 64 << 10 || has_secret(source) { MASK } else { remark }
}

/// `text` with each secret masked.
pub fn redact(text: &str) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for secret in secrets(text) {
        if secret.start >= copied {
            masked.extend([&text[copied..secret.start], MASK]);
        }
        copied = copied.max(secret.end);
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUE: &str = "Zx81Qw7eRt55Yu3iOp09";

    #[test]
    fn secrets_are_masked_wherever_they_stand() {
        for template in [
            "use ghp_@ to push",
            "키는sk-ant-api03-@ 입니다",
            "xoxb-12-@",
            "export DB_PASSWORD=@",
            "AWS_SECRET_ACCESS_KEY=ab/@+c make",
            r#"{"client_secret": "@ and more"}"#,
            r#"echo "{\"api_key\":\"@\"}""#,
            "psql postgres://app:@@db/prod",
            "curl -H 'Authorization: Bearer @' x",
            "curl -s -u admin:@ x",
            "mysql -u root -p@",
            "deploy --token @",
            "use my token @ for it",
            "OPENAI_KEY=@ make",
            "DB_PW=@",
            "my password is @.",
            "X-Api-Key: @",
            "token：@",
            "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.@",
            "-----BEGIN RSA PRIVATE KEY-----\n@\n-----END RSA PRIVATE KEY-----",
            "-----BEGIN PRIVATE KEY-----\n@",
            "paste @aB3dE5gH7jK9 there",
        ] {
            let masked = redact(&template.replacen('@', VALUE, 1)).into_owned();
            assert!(!masked.contains(VALUE) && masked.contains(MASK), "{template} gave {masked}");
            assert_eq!(redact(&masked), masked);
        }
        assert_eq!(
            redact("id AKIAIOSFODNN7EXAMPLE, PGPASSWORD=hunter psql"),
            "id [redacted], PGPASSWORD=[redacted] psql"
        );
    }

    #[test]
    fn a_token_in_a_url_is_masked_but_not_a_user() {
        assert_eq!(
            redact(&format!("https://{VALUE}@a.example ssh://git@a.example")),
            "https://[redacted]@a.example ssh://git@a.example"
        );
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "cargo test token::tests::refresh_2fa",
            "pytest -k test_password_reset tests/token_v2.py",
            "API_TOKEN=$API_TOKEN TOKEN=\"${TOKEN}\" make test",
            "fix the token: expired error; the password is wrong",
            "max_tokens=4096 USE_TOKEN=true",
            "if token == expected { return }",
            "git show 9fceb02d0ae598e95dc970b74767f19372d61af8",
            "ralph fix the task-runner-integration-suite and the bearer authentication",
            "pip install sk-learn-extra-utilities npm_config_registry_mirror",
            "http://localhost:8080/users/@me",
            "class AbstractOAuth2AuthorizationRequestResolverFactory",
            "cargo test -p token erc20_transfer first_pass=always SORT_KEY=name",
            "mysql --port 3306 --protocol tcp",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
