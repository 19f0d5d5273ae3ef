//! The calls that empty a whole table or collection, in the code given to a database's shell.

/// Each call as it is written without blanks and quotes, and its name.
const MONGODB_CALLS: [(&str, &str); 12] = [
    (".dropDatabase(", "dropDatabase"),
    ("{dropDatabase:", "dropDatabase"),
    (".drop(", "drop"),
    ("{drop:", "drop"),
    (".dropCollection(", "dropCollection"),
    (".deleteMany()", "deleteMany"),
    (".deleteMany({}", "deleteMany"),
    ("{deleteMany:{filter:{}}", "deleteMany"),
    (".remove()", "remove"),
    (".remove({}", "remove"),
    (".updateMany({}", "updateMany"),
    (".dropAllUsers(", "dropAllUsers"),
];

const ORM_CALLS: [(&str, &str); 7] = [
    (".objects.all().delete(", "delete"),
    (".query.delete(", "delete"),
    (".drop_all(", "drop_all"),
    ("::truncate(", "truncate"),
    ("->truncate(", "truncate"),
    ("::query()->delete(", "delete"),
    ("Schema::drop", "drop"),
];

pub(super) fn mongodb_loss(script: &str) -> Option<&'static str> {
    first_call(&bare_code(script), &MONGODB_CALLS)
}

pub(super) fn orm_loss(script: &str) -> Option<&'static str> {
    let code = bare_code(script);
    // Active Record: on a model's class or its `all`, and not on what `where(…)` selects.
    let is_unfiltered = |name: &&str| {
        let mut receivers =
            code.match_indices(*name).filter_map(|(at, _)| code[..at].strip_suffix('.'));
        receivers.any(|receiver| {
            let last = receiver.rsplit(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
            last == "all" || last.contains(char::is_uppercase)
        })
    };
    first_call(&code, &ORM_CALLS)
        .or_else(|| ["destroy_all", "delete_all"].into_iter().find(is_unfiltered))
}

fn first_call(code: &str, calls: &[(&str, &'static str)]) -> Option<&'static str> {
    calls.iter().find(|(spelling, _)| code.contains(spelling)).map(|(_, name)| *name)
}

/// `script` without blanks. Of a string only the letters and digits stay, so it holds no call.
fn bare_code(script: &str) -> String {
    let mut code = String::new();
    for line in script.lines() {
        let mut open_quote = None;
        for character in line.chars() {
            match open_quote {
                Some(quote) if character == quote => open_quote = None,
                Some(_) if !character.is_alphanumeric() => {}
                None if matches!(character, '\'' | '"') => open_quote = Some(character),
                _ if character.is_whitespace() => {}
                _ => code.push(character),
            }
        }
    }
    code
}
