//! Word classes that more than one part of the grammar uses.

use super::words::Words;

/// What may precede a command without changing it.
pub const COURTESY: Words = Words(
    "please|pls|plz|kindly|ok|okay|alright|all right|hey|so|now|then|just|also|actually|yes|yeah|\
     yep|sure|right|oh|ugh|hmm|well|wait|first|next|finally|quickly|immediately|\
     go ahead and|go and|let's|lets|let us|can you|could you|would you|will you|can we|could we|\
     can u|i want you to|i need you to|i'd like you to|i would like you to|i want to|i need to|\
     i'd like to|i would like to|we need to|time to|it's time to|this time|claude|next task:|\
     new task:|change of plan:|change of plans:|\
     请|请你|请帮我|帮我|帮忙|麻烦|麻烦你|你|现在|先|就|直接|马上|立即|立刻|赶紧|快|然后|接下来|这次|好的|\
     我想|我要|我们|能不能|能|可以|给我|\
     이제|지금|그럼|일단|그냥|자|이번엔|이번에는|では|じゃあ|今すぐ|次は|今回は",
);

/// What makes a question a request.
pub const REQUEST: Words = Words(
    "can you|could you|would you|will you|can we|could we|can u|please|\
     줄래|주실래|주시겠|줄 수|주실 수|くれる|くれます|くれない|もらえ|いただけ|お願い|帮我|帮忙|请你|麻烦",
);

/// Openings of a clause that only supposes, or that teaches how.
pub const HYPOTHESIS: Words = Words(
    "if|when|whenever|unless|once|in case|to|in order to|for example|for instance|e.g.|usually|\
     normally|sometimes|yesterday|in future|in the future|next time|tomorrow|later|\
     如果|要是|假如|比如|例如|만약|예를 들어|もし|例えば",
);

pub const REPORTING: Words = Words(
    "say|says|said|saying|wrote|writes|typed|type|reads|told me|tells me|asked|suggested|suggests|\
     replied|example|like|说|写着|写道",
);

/// Things that share a name with a mode, or have a part that does.
pub const OTHER_PRODUCT: Words = Words(
    "tesla|gke|px4|ardupilot|mavlink|intune|windows autopilot|drone|aircraft|plane|altitude|\
     waypoint|vehicle|car|cluster|clusters|wiggum|lauren|emerson|waldo|fiennes|\
     테슬라|드론|주행|비행|주먹왕|로렌|왈도|에머슨|클러스터|차량|탑재|\
     搭載|テスラ|ドローン|飛行|走行|運転|航行|クラスタ|特斯拉|无人机|驾驶|飞行|集群",
);

/// What a mode has, so that a keyword before it says whose: "ultrawork pricing".
pub const FACET: Words = Words(
    "output|agent|agents|subagents|workers|run|runs|cycle|iteration|iterations|banner|status|state|\
     keyword|trigger|hook|skill|plugin|command|option|options|flag|flags|config|settings|limit|\
     limits|usage|cost|costs|pricing|token|meaning|behaviour|behavior|results|feature|tips|\
     examples|guide|example|definition|explanation|overview|tutorial|comparison|changelog|faq|소개|\
     사용법|사용 후기|설명|가이드|매뉴얼|동작|원리|장단점|상태|진행 상황|비용|요금|결과|도입|\
     튜토리얼|안내|뜻|의미|사고|생일|紹介|導入|チュートリアル|入門|ガイド|使い方|解説|料金|状態|\
     進捗|実行結果|介绍|用法|教程|原理|状态|进度|费用|输出",
);

/// Words that spread work over many things.
pub const SCOPE: Words = Words(
    "all|every|each|across|throughout|everywhere|whole|entire|zero|\
     전체|모든|전부|全|すべて|各|所有|每个",
);

/// What a project has, and work is done on.
pub const PROJECT_PART: Words = Words(
    "ci|build|tests|test suite|suite|lint|coverage|flow|module|modules|package|crate|service|api|\
     app|cli|bot|site|website|dashboard|page|pages|screens|endpoint|endpoints|pipeline|backend|\
     frontend|migration|refactor|cleanup|login|signup|checkout|빌드|테스트|모듈|서비스|앱|사이트|\
     페이지|플로우|로그인|결제|ビルド|テスト|モジュール|アプリ|サイト|画面|ログイン|決済|构建|编译|\
     测试|单元测试|模块|接口|页面|首页|登录|注册|支付|订单|应用|网站|小程序|系统",
);

/// Words that may follow a keyword and still name the mode.
pub const MODE: Words = Words("mode|loop|모드|루프|モード|ループ|模式|循环");

/// Verbs of work that, after a name, can hardly be anything but a command.
pub const WORK_VERB: Words = Words(
    "fix|make|get|add|create|implement|refactor|migrate|write|rewrite|remove|delete|rename|convert|\
     finish|complete|resolve|repair|clean|tidy|debug|find|replace|split|port|bump|generate|improve|\
     optimize|optimise|ensure|eliminate|extract|move|keep|bring|reduce|develop|handle|take|do|\
     solve",
);

pub const OTHER_VERB: Words = Words(
    "adapt|address|adjust|align|allow|analyse|analyze|annotate|apply|assemble|automate|backfill|\
     backport|bootstrap|break|burn|carry|catch|chase|clarify|clear|close|collapse|combine|compile|\
     compress|configure|connect|consolidate|continue|correct|cover|crush|cut|decouple|dedupe|\
     define|deliver|deprecate|detect|diagnose|dig|disable|drive|drop|embed|enable|enforce|enhance|\
     examine|execute|expand|expose|extend|figure|fill|flatten|flesh|follow|give|go|grind|harden|\
     help|hide|hunt|increase|inline|insert|inspect|instrument|integrate|introduce|investigate|iron|\
     isolate|iterate|kill|knock|land|let|look|lower|modify|nail|paginate|parse|pin|plug|polish|\
     populate|prepare|prevent|produce|prove|prune|publish|pull|purge|push|put|raise|read|rebase|\
     redo|render|reproduce|restore|revamp|revert|rip|roll|sanitize|scaffold|secure|see|send|\
     separate|set|ship|shrink|silence|simplify|sort|speed|spin|squash|stabilize|strip|swap|sweep|\
     tackle|teach|tighten|track|transform|translate|triage|trim|troubleshoot|try|tune|turn|tweak|\
     unify|untangle|validate|verify|whip|wire|wrap|cancel|resume|summarize|summarise|use",
);

/// Verbs that are as often nouns: "autopilot build is broken".
pub const NOUN_OR_VERB: Words = Words(
    "audit|benchmark|build|bundle|cache|change|check|code|commit|copy|deploy|design|document|draft|\
     edit|export|format|hook|import|index|install|lint|list|load|log|loop|map|measure|merge|mock|\
     overhaul|package|patch|plan|profile|release|report|research|retry|review|run|scan|search|seed|\
     setup|start|stop|support|switch|sync|test|trace|type|update|upgrade|work",
);

/// Forms that make what precedes them the subject of a statement.
pub const FINITE_VERB: Words = Words(
    "is|are|was|were|am|isn't|aren't|wasn't|weren't|isnt|has|have|had|hasn't|haven't|does|doesn't|\
     doesnt|did|didn't|didnt|will|won't|wont|would|can|can't|cannot|could|couldn't|should|\
     shouldn't|may|might|must|keeps|kept|seems|looks|sounds|feels|needs|wants|says|said|thinks|\
     works|worked|fails|failed|breaks|broke|crashes|crashed|hangs|hung|takes|took|ran|went|goes|\
     got|gets|gave|made|makes|wrote|sent|told|left|found|ate|shows|showed|stops|stopped|starts|\
     started|ends|ended|exits|exited|finished|died|throws|threw|prints|printed|returns|ignores|\
     means|costs|uses|rocks|sucks|timed|disengaged|engaged|reached|it's|that's|there's|i'm|i'll",
);

/// The finite forms that bring their own subject.
pub const CONTRACTION: Words = Words("it's|that's|there's|i'm|i'll");

pub const DETERMINER: Words = Words(
    "the|a|an|this|that|these|those|all|every|each|any|some|both|my|our|your|its|their|his|her|\
     everything|anything|something|it|them|two|three|four|five",
);

/// Words that need something after them.
pub const LINKING: Words = Words(
    "of|for|to|with|without|in|on|at|by|from|about|as|into|like|than|via|and|or|vs|but|not|no|\
     the|a|an|my|our|your|new",
);

/// Words after which a verb no longer belongs to the main clause.
pub const SUBORDINATOR: Words = Words(
    "that|which|who|where|when|while|until|till|so|because|if|unless|why|how|what|whether|to|sure",
);

pub const QUESTION_WORD: Words = Words("what|what's|whats|why|how|when|where|who|which|whether");

/// Ways to state a task as a wish.
pub const WISH: Words = Words(
    "me a|me an|i want|i need|i'd like|i would like|we want|we need|we'd like|need|todo|to do|\
     tasks|task|goal",
);

/// Nouns that show a name to be a person's: "Ralph, our new intern".
pub const ROLE: Words = Words(
    "intern|colleague|coworker|teammate|boss|pm|lead|designer|engineer|developer|dev|tester|\
     reviewer|maintainer|contractor|founder|cto|ceo|friend|guy|hire|dog|cat|mascot|character",
);

/// Asking for something to be done with a text, which makes that text material and not speech.
pub const TEXT_WORK: Words = Words(
    "translate|summarise|summarize|proofread|reword|rewrite this|rephrase|paraphrase|explain|\
     classify|reply|respond|grammar|spelling|mean|means|email|e-mail|mail|letter|chat|transcript|\
     conversation|sentence|sentences|text|draft|post|wrote|said|sent|forwarded|slack|example|\
     examples|번역|요약|설명해|翻訳|英訳|和訳|要約|意味|翻译|总结|意思|解释",
);
