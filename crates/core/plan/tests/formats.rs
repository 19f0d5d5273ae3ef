//! Plans as people save them.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::collections::BTreeSet;

use tenter_plan::{BadPlan, Format, MAX_TASKS, Mistake, Plan};

fn markdown(text: &str) -> Plan {
    Plan::parse(text, Format::Markdown).unwrap()
}

/// A line for each task: its title, and the positions of what it needs or else "done".
fn outline(plan: &Plan, is_parallel: bool) -> Vec<String> {
    let order = plan.order(is_parallel).unwrap();
    let lines = plan.tasks().iter().enumerate().map(|(index, task)| {
        let needs: Vec<usize> = order.needs(index).iter().map(|task| task + 1).collect();
        if task.is_done {
            format!("{} done", task.title)
        } else {
            format!("{} {needs:?}", task.title)
        }
    });
    lines.collect()
}

fn refusal(text: &str) -> BadPlan {
    Plan::parse(text, Format::Markdown).and_then(|plan| plan.order(false)).unwrap_err()
}

const CHECKLIST: &str = "# A title

Some prose, with a [link](x).

- [x] Old
* [ ] First, which goes
  on here
  - [ ] a step
  - [x] another

More prose.

```md
- [ ] in a fence
### Task 9: also in it
```

> - [ ] quoted

<!--
- [ ] commented out
-->

1. [ ] Second
- A group
\t+ [] Third
- [x](https://example.com) is a link
";

#[test]
fn a_checklist_reads_the_same_however_it_is_saved() {
    for text in [CHECKLIST.into(), format!("\u{feff}{}", CHECKLIST.replace('\n', "\r\n"))] {
        let plan = markdown(&text);
        assert_eq!(
            outline(&plan, false),
            ["Old done", "First, which goes on here []", "Second [2]", "Third [3]"]
        );
        assert_eq!(plan.tasks().iter().map(|task| task.line).collect::<Vec<_>>(), [5, 6, 24, 26]);
        assert!(plan.tasks()[1].text.ends_with("- [ ] a step\n  - [x] another"));
        let ticked = text
            .replace("[ ] First", "[x] First")
            .replace("[ ] a step", "[x] a step")
            .replace("[] T", "[x] T");
        assert_eq!(plan.ticked([3, 1, 0]), ticked);
    }
}

#[test]
fn spec_kit_tasks_keep_their_phases() {
    let plan = markdown(
        "## Phase 1: Setup
- [ ] T001 Lay out
- [ ] T002 [P] Lint
- [ ] T003 [P] Format
## Phase 2
- [ ] T004 [P] [US1] Model
- [ ] T005 [P] [US1] View
- [ ] T006 [US1] Service (depends on T004, T002)
- [ ] T007 Wire up `[P]` and `(depends on T9)`
## Validation Checklist
- [ ] All have tests
",
    );
    assert_eq!(
        outline(&plan, false),
        [
            "Lay out []",
            "Lint [1]",
            "Format [1]",
            "[US1] Model [1, 2, 3]",
            "[US1] View [1, 2, 3]",
            "[US1] Service [2, 4]",
            "Wire up `[P]` and `(depends on T9)` [1, 2, 3, 4, 5, 6]"
        ]
    );
    assert_eq!(plan.stray_boxes(), [11]);
    assert_eq!(outline(&plan, true)[4..6], ["[US1] View []", "[US1] Service [2, 4]"]);
}

#[test]
fn sections_are_tasks_and_their_boxes_are_steps() {
    let text = "# Plan\n## Tasks\n### Task 1: Parse\n- [x] a\n### Task 2 — Print [P]\n- [ ] b\n#### Notes\n- [ ] c\n\
                ### Task 3\nStore it.\n\n**Depends on:** Task 2\n**Check:** `make store`\n## Success\n- [ ] fast\n";
    let plan = markdown(text);
    assert_eq!(outline(&plan, false), ["Parse done", "Print []", "Store it. [2]"]);
    assert_eq!(plan.tasks()[2].check.as_deref(), Some("make store"));
    assert_eq!(plan.stray_boxes(), [15]);
    assert_eq!(
        outline(&markdown(&plan.ticked([1, 2])), false),
        ["Parse done", "Print done", "Store it. done"]
    );
}

#[test]
fn dependencies_are_named_in_many_ways() {
    for (names, needs) in [
        ("1", "[1]"),
        ("#1 and #3", "[1, 3]"),
        ("Task 2", "[2]"),
        ("tasks 1, 2, and 3", "[1, 2, 3]"),
        ("T1-T3", "[1, 2, 3]"),
        ("t002 T3", "[2, 3]"),
        ("\"Read and write\"", "[2]"),
        ("nothing", "[]"),
    ] {
        let text = format!(
            "- [ ] T1: a\n- [ ] **T2** Read and write\n- [ ] c\n- [ ] d (Depends on {names})"
        );
        assert_eq!(outline(&markdown(&text), false)[3], format!("d {needs}"), "{names}");
    }
}

#[test]
fn a_task_carries_its_check_and_what_it_may_edit() {
    for text in [
        "- [ ] Do (check: `test -f \"a (1)\"`) (may edit: tests/*.{a,b}, x.py)",
        "- [ ] Do (depends on none; check: `test -f \"a (1)\"`, may-edit: `tests/*.{a,b}`, `x.py`)",
        "- [ ] Do\n  - Check: `test -f \"a (1)\"`\n  - May edit: tests/*.{a,b} x.py",
        "- [ ] Do\n  check: test -f \"a (1)\"\n  may_edit: `tests/*.{a,b}` `x.py`",
    ] {
        let plan = markdown(text);
        let task = &plan.tasks()[0];
        assert_eq!(task.title, "Do", "{text}");
        assert_eq!(task.check.as_deref(), Some("test -f \"a (1)\""), "{text}");
        assert_eq!(task.may_edit, ["tests/*.{a,b}", "x.py"], "{text}");
    }
    let prose = "- [ ] Do (check the docs)\n  - Check: the page loads\n  - Check that `x` works\n  ```\n  check: no\n  ```";
    assert_eq!(markdown(prose).tasks()[0].check, None);
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let at = |line, mistake| BadPlan { line, mistake };
    assert_eq!(refusal("# Nothing\n- plain\n"), at(1, Mistake::Empty));
    assert_eq!(refusal("- [ ] a\n- [ ] \n"), at(2, Mistake::Blank));
    assert_eq!(
        refusal("- [ ] a\n\n- [ ] b (depends on T9)"),
        at(3, Mistake::UnknownDependency("T9".into()))
    );
    assert_eq!(
        refusal("- [ ] T1 a\n- [ ] T3 b (depends on T2)"),
        at(2, Mistake::UnknownDependency("T2".into()))
    );
    assert_eq!(
        refusal("- [ ] a\n- [ ] a\n- [ ] b (depends on a)"),
        at(3, Mistake::AmbiguousDependency("a".into()))
    );
    assert_eq!(refusal("- [ ] a (depends on 1)"), at(1, Mistake::Cycle(vec![1])));
    assert_eq!(
        refusal("- [ ] a\n- [ ] b (depends on 3)\n- [ ] c"),
        at(2, Mistake::Cycle(vec![2, 3]))
    );
    assert_eq!(refusal(&"- [ ] a\n".repeat(MAX_TASKS + 1)), at(MAX_TASKS + 1, Mistake::TooLong));
}

#[test]
fn stories_run_by_priority_and_are_ticked_in_place() {
    let text = "\u{feff}{\"userStories\": [
  {\"id\": \"US-1\", \"title\": \"Late\", \"priority\": 3, \"passes\": false, \"acceptanceCriteria\": [\"it works\"]},
  {\"id\": \"US-2\", \"title\": \"Early\", \"priority\": 1},
  {\"id\": \"US-3\", \"title\": \"Old\", \"priority\": 2, \"passes\": true},
  {\"id\": 4, \"title\": \"Free\", \"dependsOn\": [\"US-2\"], \"passes\": null}
]}";
    let plan = Plan::parse(text, Format::Prd).unwrap();
    assert_eq!(outline(&plan, false), ["Late [2]", "Early []", "Old done", "Free [2]"]);
    assert!(plan.tasks()[0].text.contains("it works"));
    assert!(
        Plan::parse(&plan.ticked(0..4), Format::Prd)
            .unwrap()
            .tasks()
            .iter()
            .all(|task| task.is_done)
    );
    assert_eq!(Plan::parse(&text.replace("\"Early\"", "7"), Format::Prd).unwrap_err().line, 3);
}

#[test]
fn a_landed_task_is_known_again_in_an_edited_plan() {
    let landed_in = |before: &str, landed: usize, after: &str| {
        let keys = BTreeSet::from([markdown(before).tasks()[landed].key.clone()]);
        markdown(after).mark_landed(&keys).into_iter().map(|(task, _)| task).collect::<Vec<_>>()
    };
    assert_eq!(
        landed_in("1. [ ] T1 Parse", 0, "1. [ ] T1 New\n2. [ ] T2 [P] parse (check: `x`)"),
        [1]
    );
    let twice = "# A\n- [ ] Test\n# B\n- [ ] Test";
    assert_eq!(landed_in("# A\n- [ ] Test", 0, twice), [0]);
    assert_eq!(landed_in(twice, 1, "# B\n- [ ] Test"), [0]);
    assert!(landed_in(twice, 0, "# B\n- [ ] Test").is_empty());
}
