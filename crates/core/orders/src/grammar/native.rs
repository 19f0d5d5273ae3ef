//! A task in Korean, Japanese or Chinese after a bare keyword.
//!
//! These languages join nouns without a particle, so the keyword may be the first of a compound.

use super::frame::{Setting, opens_prompt};
use super::lexicon::{FACET, OTHER_PRODUCT, PROJECT_PART, SCOPE};
use super::words::Words;
use super::{brief, chinese, japanese, korean};

/// Things in Korean and Japanese that a keyword before them is the name of: "ralph 변수".
const NAME_BEARER: Words = Words(
    "변수|상수|함수|클래스|플래그|필드|옵션|폴더|디렉터리|디렉토리|브랜치|파일|문서|단어|명령어|예제|예시|로고|\
     変数|定数|関数|クラス|フラグ|フィールド|オプション|フォルダ|ディレクトリ|ブランチ|ファイル|コマンド|ドキュメント|ロゴ|設定",
);
/// Ways to present a subject in Korean and Japanese, where a bare keyword may be that subject.
const PRESENTATION: Words = Words(
    "그려|그림으로|표로|후기|소개|슬라이드|발표|장점|단점|개념|제안서|보고서|\
     提案書|報告書|図に|図解|表にして|表にまとめ|スライド|記事|メリット",
);

pub fn is_task(setting: &Setting, task: &str) -> bool {
    let is_request = korean::is_task(task) || japanese::is_task(task) || chinese::is_task(task);
    let is_topic = PRESENTATION.occurs_in(setting.rest) && !PROJECT_PART.occurs_in(setting.rest);
    let is_attribute = FACET.begins(task)
        || OTHER_PRODUCT.begins(task)
        || (is_topic || NAME_BEARER.begins(task)) && !SCOPE.occurs_in(setting.rest);
    is_request && !is_attribute || opens_prompt(setting) && brief::is_native(setting, task)
}
