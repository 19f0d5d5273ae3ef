//! The classes of words that several parts of the grammar use.

use tenter_text::listed;

use super::phrases::Phrases;

/// What may precede a command without changing it.
pub const COURTESY: Phrases = Phrases(
    "please|pls|plz|kindly|ok|okay|alright|hey|yo|so|and|now|then|just|also|actually|yes|yeah|yep|\
     sure|oh|ugh|hmm|well|next|finally|go ahead and|let's|lets|can you|could you|would you|\
     will you|can we|could we|can u|i want you to|i need you to|i'd like you to|i would like you to|\
     i want to|i'd like to|we need to|we should|time to|it's time to|this time|claude|\
     请|你|帮我|帮忙|麻烦|现在|先|就|直接|马上|立即|立刻|赶紧|快|然后|接下来|这次|好的|我想|我要|我们|给我|\
     이제|지금|그럼|일단|그냥|이번엔|이번에는|では|じゃあ|とりあえず|今すぐ|次は|今回は",
);
/// What makes a question a request.
pub const POLITE: Phrases = Phrases(
    "can you|could you|would you|will you|can we|could we|can u|please|줄래|주실래|주시겠|줄 수|주실 수|\
     くれる|くれます|くれない|もらえ|いただけ|お願い|帮我|帮忙|请你|麻烦",
);
/// Words that may follow a keyword and still name the mode.
pub const MODE: Phrases = Phrases("mode|모드|モード|模式");
pub const LOOP: Phrases = Phrases("loop|run|pass|루프|ループ|循环");

pub const ARTICLE: &str = "the a an my our your its their his her";
pub const QUANTIFIER: &str =
    "all every each both some this these those everything anything whatever two three four five";
pub const OBJECT_PRONOUN: &str = "it them that me us something";
pub const SUBJECT_PRONOUN: &str = "i we you he she they it there nothing i'm i'll i've we're \
    we'll you're you've it's that's there's";
pub const PREPOSITION: &str = "of for to with without in on at by from about as into like than \
    via vs versus against across under above below before after between except per worth";
pub const PARTICLE: &str = "up down out off away over through back";
pub const CONJUNCTION: &str = "and or but nor & + =";
pub const NEGATION: &str = "no not never don't dont nope";
/// Words after which a verb no longer belongs to the main clause.
pub const SUBORDINATOR: &str = "that which who where when whenever while until till so because \
    since if unless once why how what what's whether sure";
pub const QUESTION_WORD: &str = "what what's whats why how when where who which";
pub const AUXILIARY: &str = "is are was were am isn't aren't wasn't weren't isnt has have had \
    hasn't haven't does doesn't doesnt did didn't didnt will won't wont would wouldn't can can't \
    cant cannot could couldn't should shouldn't may might must";

/// Whether `word` belongs to the grammar of English, and not to any topic.
pub fn is_function_word(word: &str) -> bool {
    [
        ARTICLE,
        QUANTIFIER,
        OBJECT_PRONOUN,
        SUBJECT_PRONOUN,
        PREPOSITION,
        CONJUNCTION,
        NEGATION,
        SUBORDINATOR,
        AUXILIARY,
    ]
    .iter()
    .any(|class| listed(class, word))
}

/// Whether `word` opens the object of a verb.
pub fn opens_object(word: &str) -> bool {
    [ARTICLE, QUANTIFIER, OBJECT_PRONOUN].iter().any(|class| listed(class, word))
}
