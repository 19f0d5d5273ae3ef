//! Secrets that are known by their own form, or by their place in a URL or a command.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

use super::Confidence::{self, Certain, Possible};
use super::values::{
    has_odd_run, is_generated, is_literal, is_made_up, is_odd, is_random, is_strong_password,
};

/// One way in which a secret shows up.
struct Format {
    /// Lower-case texts, parted by `|`, of which every match holds one. The pattern is compiled
    /// only once one is seen.
    hints: &'static str,
    /// The last group that took part is the secret.
    pattern: &'static str,
    /// How sure it is that what was found is a secret, if it may be one.
    judge: fn(&str) -> Option<Confidence>,
}

const FORMATS: [Format; 11] = [
    // A private key, up to its end or as far as it goes. Its header alone is no secret.
    Format {
        hints: "private key",
        pattern: concat!(
            r"-----BEGIN[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----",
            r#"(?:(?:[\s"',+>]|\\+[nr])*(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[A-Za-z0-9+/=]{16,}))+"#,
            r#"(?:(?:[\s"',>A-Za-z0-9+/=]|\\+[nr]){0,40}-----END[A-Z0-9 ]*-----)?"#,
        ),
        judge: |_| Some(Certain),
    },
    Format {
        hints: "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|xox|xapp-|_live_|k_test_|whsec_",
        pattern: r"(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|whsec_)[\w-]{10,}",
        judge: |token| issued_token(token).or(Some(Possible)),
    },
    Format {
        hints: "sk-|npm_|hf_|pypi-|aiza|ya29.|sg.|dop_v1_|shpat_|gocspx-|hvs.|gsk_|xai-|dckr_pat_|lin_api_",
        pattern: concat!(
            r"\b(?:sk-ant-|sk-proj-|sk-|npm_|hf_|pypi-|AIza|ya29\.|SG\.|dop_v1_|shpat_|GOCSPX-",
            r"|hvs\.|gsk_|xai-|dckr_pat_|lin_api_)([\w.-]{16,})"
        ),
        judge: issued_token,
    },
    Format {
        hints: "akia|asia|eyj",
        pattern: r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        judge: |_| Some(Certain),
    },
    Format {
        hints: "hooks.slack.com|/api/webhooks/|api.telegram.org",
        pattern: r"(?:hooks\.slack\.com/\w+/|/api/webhooks/\d+/|api\.telegram\.org/bot)([\w/:-]+)",
        judge: issued_token,
    },
    Format { hints: "://", pattern: r"://[^\s/:]*:([^\s/]+)@", judge: password },
    Format { hints: "://", pattern: r"://([\w-]{16,})@", judge: issued_token },
    Format {
        hints: "authorization|cookie:",
        pattern: concat!(
            r#"(?i)authorization["']?\s*[:=,]>?\s*["']?(?:bearer|basic|token|apikey|bot|ntlm) +([\w.~+/=-]{6,})"#,
            r#"|cookie: *([\w.-]+=[^\n"'$]+)"#,
        ),
        judge: |value| {
            let is_certain = value.split([';', '=', ' ']).any(is_generated);
            Some(if is_certain { Certain } else { Possible })
        },
    },
    Format {
        hints: "bearer ",
        pattern: r"(?i)bearer +([\w.~+/=-]{8,})",
        judge: |value| {
            issued_token(value).or(is_odd(value.trim_end_matches('.')).then_some(Possible))
        },
    },
    Format {
        hints: "curl|mysql|mariadb|sshpass| login|redis-cli|mongo|sqlcmd",
        pattern: concat!(
            r#"curl\b[^\n]*? (?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)"#,
            r#"|(?:mysql|mariadb)\w*[^\n]*? -p["']?([^\s"'-][^\s"']+)"#,
            r#"|(?:sshpass|(?:docker|podman|az|oc) login|mongosh)\b[^\n]*? -p ?["']?([^\s"']+)"#,
            r#"|(?:redis-cli\b[^\n]*? -a|sqlcmd\b[^\n]*? -P) ["']?([^\s"']+)"#,
        ),
        judge: password,
    },
    Format {
        hints: "identified |-securestring ",
        pattern: concat!(
            r#"(?:IDENTIFIED (?:WITH \S+ )?(?:BY|AS) ["']?|(?i:identified by) ["']"#,
            r#"|(?i:ConvertTo-SecureString (?:-String )?)\\?["'])([^\s"';\\]+)"#,
        ),
        judge: password,
    },
];

/// The shortest run that is taken for a secret only because it is random.
const RANDOM_RUN: usize = 32;
/// The same, after what looks like an issuer's prefix.
const PREFIXED_RUN: usize = 20;

/// What follows an issuer's prefix is a token, unless it is words or a row of `x`.
fn issued_token(value: &str) -> Option<Confidence> {
    let is_unbroken = |part: &str| part.len() >= 16 || is_odd(part);
    if is_generated(value) || has_odd_run(value) {
        Some(Certain)
    } else {
        value.split(['_', '-', '.']).any(is_unbroken).then_some(Possible)
    }
}

/// A value in a place where only a password can stand. Test databases have those too.
fn password(value: &str) -> Option<Confidence> {
    let is_real = is_generated(value)
        || is_strong_password(value)
        || (value.len() >= 8 && is_odd(value) && !is_made_up(value));
    is_literal(value).then_some(if is_real { Certain } else { Possible })
}

/// The secrets in `text` that are at least as sure as `least`.
pub fn find(text: &str, least: Confidence) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Regex>; FORMATS.len()] = [const { OnceLock::new() }; FORMATS.len()];
    let lower_case = text.to_ascii_lowercase();
    let mut found = if least == Possible { random_runs(text) } else { Vec::new() };
    for (format, compiled) in FORMATS.iter().zip(&COMPILED) {
        if !format.hints.split('|').any(|hint| lower_case.contains(hint)) {
            continue;
        }
        // ASCII classes compile a hundred times faster than Unicode ones.
        let regex = compiled.get_or_init(|| {
            Regex::new(&format!("(?-u){}", format.pattern)).expect("a tested pattern")
        });
        for groups in regex.captures_iter(text.as_bytes()) {
            let Some(secret) = groups.iter().flatten().last() else { continue };
            let range =
                text.floor_char_boundary(secret.start())..text.ceil_char_boundary(secret.end());
            if (format.judge)(&text[range.clone()]) >= Some(least) {
                found.push(range);
            }
        }
    }
    found
}

/// A checksum or an encoded picture looks the same, so none of these is certain.
fn random_runs(text: &str) -> Vec<Range<usize>> {
    let is_encoded = |byte: &u8| byte.is_ascii_alphanumeric() || b"+_-".contains(byte);
    let mut found = Vec::new();
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !is_encoded(byte)) {
        let range = start..start + run.len();
        start = range.end + 1;
        if run.len() < PREFIXED_RUN {
            continue;
        }
        let run = &text[range.clone()];
        if (run.len() >= RANDOM_RUN && is_random(run)) || is_prefixed_token(run) {
            found.push(range);
        }
    }
    found
}

/// Most services begin a token with a few letters of their own, and there is no list of them all.
fn is_prefixed_token(run: &str) -> bool {
    let Some((prefix, body)) = run.split_once(['_', '-']) else { return false };
    (2..=7).contains(&prefix.len())
        && prefix.bytes().all(|byte| byte.is_ascii_alphabetic())
        && body.split(['_', '-']).any(|part| part.len() >= PREFIXED_RUN && is_generated(part))
}
