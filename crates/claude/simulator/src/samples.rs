//! A realistic payload for each event.

use serde_json::{Map, Value};

/// The fields that all events share under `"*"`, then each event's own.
const SAMPLES: &str = include_str!("samples.json");

/// A payload of the event called `name`, in a project at `cwd`.
pub fn sample(name: &str, cwd: &str) -> Option<Map<String, Value>> {
    let quoted = Value::from(cwd).to_string();
    let text = SAMPLES.replace("\"/project", quoted.strip_suffix('"')?);
    let mut samples: std::collections::BTreeMap<String, Map<String, Value>> =
        serde_json::from_str(&text).ok()?;
    let mut payload = samples.remove("*")?;
    payload.extend(samples.remove(name)?);
    payload.insert("hook_event_name".into(), name.into());
    Some(payload)
}
