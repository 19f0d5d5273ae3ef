//! The grammar's two scales.

/// How a stretch of words is built, whatever it is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// No words.
    Empty,
    /// A verb of work in the imperative: "fix the tests".
    Command,
    /// A task in another form: "a parser for dates", "I need a parser", "until it passes".
    Description,
    /// A noun phrase that may say who the keyword is: "the checkout flow", "our new intern".
    Thing,
    /// A request that may be about the keyword before it: "사용법 정리해줘".
    Request,
    /// Words without a verb: "dark mode".
    Fragment,
    /// A state told without a finite verb: "task checked and closed".
    Report,
    /// A clause with a subject: "the login is broken".
    Statement,
    /// What is said of the keyword before it: "keeps crashing".
    Predicate,
    /// A question, or a request to be told something.
    Question,
}

/// How surely some words are an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Mention,
    Doubt,
    Order,
}

impl Certainty {
    /// An order if `is_sure`, and else a doubt.
    pub fn order_if(is_sure: bool) -> Self {
        if is_sure { Self::Order } else { Self::Doubt }
    }
}
