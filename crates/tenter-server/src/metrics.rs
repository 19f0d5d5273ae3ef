//! Counters, in Prometheus's text format.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::decision::Decision;
use crate::policy::Policy;
use crate::requests::Refusal;

#[derive(Default)]
pub struct Metrics {
    decisions: [AtomicU64; 3],
    refusals: [AtomicU64; Refusal::ALL.len()],
    reloads: AtomicU64,
    failed_reloads: AtomicU64,
    is_stale: AtomicBool,
}

impl Metrics {
    pub fn count_decision(&self, decision: Decision) {
        self.decisions[decision as usize].fetch_add(1, Relaxed);
    }

    pub fn count_refusal(&self, refusal: Refusal) {
        self.refusals[refusal as usize].fetch_add(1, Relaxed);
    }

    pub fn count_reload(&self, succeeded: bool) {
        if succeeded { &self.reloads } else { &self.failed_reloads }.fetch_add(1, Relaxed);
        self.is_stale.store(!succeeded, Relaxed);
    }

    pub fn render(&self, policy: &Policy) -> String {
        let labelled = |name: &str, value: &str, count: &AtomicU64| {
            format!("{{{name}=\"{value}\"}} {}", count.load(Relaxed))
        };
        let decisions =
            [(Decision::Pass, "pass"), (Decision::Ask, "ask"), (Decision::Deny, "deny")]
                .map(|(it, name)| labelled("decision", name, &self.decisions[it as usize]));
        let refusals = Refusal::ALL
            .map(|it| labelled("status", it.status().as_str(), &self.refusals[it as usize]));
        let reloads = [
            labelled("result", "ok", &self.reloads),
            labelled("result", "failed", &self.failed_reloads),
        ];
        let rules = [format!(" {}", policy.rule_count)];
        let is_stale = [format!(" {}", u8::from(self.is_stale.load(Relaxed)))];
        [
            family("tenter_decisions_total", "Command lines judged.", &decisions),
            family("tenter_refused_requests_total", "Requests that got no decision.", &refusals),
            family("tenter_policy_reloads_total", "Changes of the policy file.", &reloads),
            family("tenter_policy_rules", "Deny and ask rules in force.", &rules),
            family("tenter_policy_stale", "1 while the file cannot be used.", &is_stale),
        ]
        .concat()
    }
}

/// Each of the `samples` is what follows the name on its line.
fn family(name: &str, help: &str, samples: &[String]) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    let samples = samples.join(&format!("\n{name}"));
    format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{name}{samples}\n")
}
