//! What a name says of its value: `DB_PASSWORD`, `clientSecret`, `--api-key`, `密码`.

use crate::listed;

/// What a name calls its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Something that a person chose, so it may be any word.
    Password,
    /// Something that a service issued.
    Credential,
    /// More often something harmless, such as the key of a map.
    Ambiguous,
}

/// A name may run into these, as `PGPASSWORD` does.
const PASSWORD_ENDINGS: &str = "password passwd passphrase passcode pswd passwort kennwort \
    contraseña пароль 密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호";
const CREDENTIAL_ENDINGS: &str = "secret token credential credentials apikey accesskey secretkey \
    privatekey токен 密钥 密鑰 秘钥 令牌 トークン シークレット 秘密鍵 apiキー 토큰 시크릿 비밀키 api키";
const AMBIGUOUS_WORDS: &str = "keys auth authorization cred creds tokens \
    sig signature sessionid sid cookie salt pepper otp pin キー 키";

/// Before `key`, these make it a credential.
const KINDS_OF_KEY: &str = "api access private secret auth account signing encryption license \
    master app client subscription shared service admin";
/// Before `pass`, these make it something else than a password.
const KINDS_OF_PASS: &str = "first second third last next single multi one two by must should \
    will all test tests render compiler forward backward low high on to";
/// Before `token`, these make it a position or a unit of text.
const KINDS_OF_TOKEN: &str = "page next continuation sync cancel cancellation idempotency csrf";
/// These may follow the word that counts: `SECRET_KEY_BASE`, `password_prod`.
const QUALIFIERS: &str = "base value val string str b64 base64 hex prod production staging dev \
    test old new confirm confirmation plain raw data";

/// Longer runs of letters are data.
const MAX_BYTES: usize = 100;

/// Whether `word` has a few letters of any name above. Few words do, and this is quick to tell.
pub fn may_be_name(word: &str) -> bool {
    let mut latest = [0; 3];
    word.chars().any(|character| {
        let Ok(byte) = u8::try_from(character) else {
            return "密口パ暗令秘トシキ비암토릿키лЛкК".contains(character);
        };
        latest = [latest[1], latest[2], byte.to_ascii_lowercase()];
        matches!(
            &latest,
            b"pas"
                | b"sec"
                | b"tok"
                | b"cre"
                | b"key"
                | b"aut"
                | b"sig"
                | b"sid"
                | b"nid"
                | b"coo"
                | b"sal"
                | b"pep"
                | b"otp"
                | b"pin"
                | b"psk"
                | b"psw"
                | b"nha"
                | b"nnw"
                | b"ras"
                | [_, b'p', b'w']
        )
    })
}

/// What `name` calls its value. `word_before` stands before it in the text, as in "API key".
pub fn kind(name: &str, word_before: &str) -> Option<Kind> {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_BYTES))..];
    let spaced = spaced(name);
    let mut words = spaced.split_whitespace().rev().skip_while(|word| listed(QUALIFIERS, word));
    let last = words.next()?;
    let own_previous = words.next();
    let previous = own_previous.map_or_else(|| word_before.to_lowercase(), String::from);
    let ends_with = |endings: &str| endings.split(' ').any(|ending| last.ends_with(ending));
    match last {
        _ if name.ends_with('.') => None,
        // Test runners print this before a test's name.
        _ if name == "PASS" => Some(Kind::Ambiguous),
        "pass" if listed(KINDS_OF_PASS, &previous) => None,
        "pass" if own_previous.is_none() => Some(Kind::Credential),
        "pass" | "pwd" | "pw" | "psk" | "senha" => Some(Kind::Password),
        "token" if listed(KINDS_OF_TOKEN, &previous) => Some(Kind::Ambiguous),
        "key" | "キー" | "키" if listed(KINDS_OF_KEY, &previous) => Some(Kind::Credential),
        _ if ends_with(PASSWORD_ENDINGS) => Some(Kind::Password),
        _ if ends_with(CREDENTIAL_ENDINGS) => Some(Kind::Credential),
        _ if listed(AMBIGUOUS_WORDS, last) || ends_with("key pass pwd") => Some(Kind::Ambiguous),
        _ => {
            ["secret", "passw"].iter().any(|word| spaced.contains(word)).then_some(Kind::Ambiguous)
        }
    }
}

/// Whether it is the name of a setting, and cannot be a word of a sentence.
pub fn is_identifier(name: &str) -> bool {
    is_variable(name) || spaced(name).split_whitespace().count() > 1
}

/// Whether it is spelt like an environment variable.
pub fn is_variable(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// The words of `name` in lower case, with blanks between them and without numbers at their ends.
fn spaced(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut previous = ' ';
    for character in name.trim_end_matches(|c: char| c.is_ascii_digit()).chars() {
        if previous.is_ascii_lowercase() && character.is_ascii_uppercase() {
            spaced.push(' ');
        }
        match character {
            '_' | '-' | '.' => spaced.push(' '),
            _ => spaced.extend(character.to_lowercase()),
        }
        previous = character;
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_lets_every_name_through() {
        for names in [PASSWORD_ENDINGS, CREDENTIAL_ENDINGS, AMBIGUOUS_WORDS, "pw pwd psk senha"] {
            for name in names.split(' ') {
                assert!(may_be_name(name) && kind(name, "").is_some(), "{name}");
            }
        }
    }
}
