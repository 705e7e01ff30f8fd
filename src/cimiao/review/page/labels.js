// Every label, in each of LANGUAGES. {0} and {1} stand for values.

const LANGUAGES = ["en", "zh-Hans", "zh-Hant"];
const LABELS = {
  summary: ["{0} characters", "{0} 字", "{0} 字"],
  summaryDocuments: ["{0} characters in {1} documents", "{1} 篇，{0} 字", "{1} 篇，{0} 字"],
  language: ["Language", "语言", "語言"],
  theme: ["Light or dark", "切换明暗", "切換明暗"],
  search: ["Search, or look up any string", "搜索，或查任意字串", "搜尋，或查任意字串"],
  filters: ["Filters", "筛选", "篩選"],
  minScore: ["Score ≥", "得分 ≥", "得分 ≥"],
  minCount: ["Count ≥", "频次 ≥", "頻次 ≥"],
  minLength: ["Length ≥", "字数 ≥", "字數 ≥"],
  maxLength: ["Length ≤", "字数 ≤", "字數 ≤"],
  words: ["Words", "词表", "詞表"],
  all: ["All", "全部", "全部"],
  open: ["Undecided", "待审", "待審"],
  accepted: ["Accepted", "已收录", "已收錄"],
  rejected: ["Rejected", "已排除", "已排除"],
  useful: ["Useful", "推荐", "推薦"],
  length: ["Length", "字数", "字數"],
  kind: ["Kind", "类别", "類別"],
  status: ["Status", "状态", "狀態"],
  count: ["Count", "频次", "頻次"],
  score: ["Score", "得分", "得分"],
  tag: ["Tag", "标签", "標籤"],
  word: ["Word", "词", "詞"],
  phrase: ["Phrase", "短语", "短語"],
  own: ["Not listed", "表外", "表外"],
  known: ["In the dictionary", "词典已有", "詞典已有"],
  knownShort: ["dict.", "词典", "詞典"],
  person: ["Person", "人名", "人名"],
  place: ["Place", "地名", "地名"],
  office: ["Office", "职官", "職官"],
  term: ["Term", "术语", "術語"],
  nothing: ["No word matches.", "没有符合条件的词。", "沒有符合條件的詞。"],
  undecided: ["{0} undecided here", "其中待审 {0} 条", "其中待審 {0} 條"],
  selected: ["{0} selected", "已选 {0} 条", "已選 {0} 條"],
  acceptAll: ["Accept all", "全部收录", "全部收錄"],
  rejectAll: ["Reject all", "全部排除", "全部排除"],
  accept: ["Accept", "收录", "收錄"],
  reject: ["Reject", "排除", "排除"],
  correct: ["Correct", "改边界", "改邊界"],
  undo: ["Undo", "撤销", "復原"],
  many: ["{0} words", "{0} 条", "{0} 條"],
  didaccepted: ["Accepted {0}", "已收录：{0}", "已收錄：{0}"],
  didrejected: ["Rejected {0}", "已排除：{0}", "已排除：{0}"],
  didopen: ["Reopened {0}", "改回待审：{0}", "改回待審：{0}"],
  didCorrect: ["Corrected {0} to {1}", "已将「{0}」改为「{1}」", "已將「{0}」改為「{1}」"],
  didUndo: ["Undone: {0}", "已撤销：{0}", "已復原：{0}"],
  againaccepted: ["Once more to accept all {0} words", "再按一次，收录全部 {0} 条", "再按一次，收錄全部 {0} 條"],
  againrejected: ["Once more to reject all {0} words", "再按一次，排除全部 {0} 条", "再按一次，排除全部 {0} 條"],
  noChange: ["Nothing to change", "没有可改的条目", "沒有可改的條目"],
  offline: ["No answer, so nothing was saved. Is cimiao review still running?",
    "服务无响应，未能保存。cimiao review 还在运行吗？", "服務無回應，未能儲存。cimiao review 還在執行嗎？"],
  occurrences: ["Occurrences", "出现次数", "出現次數"],
  documents: ["Documents", "篇数", "篇數"],
  gap: ["chance of a cut", "切分概率", "切分機率"],
  neighbours: ["Neighbours", "左右邻字", "左右鄰字"],
  left: ["Left", "左", "左"],
  right: ["Right", "右", "右"],
  rivals: ["Rivals and spellings", "相关词与异写", "相關詞與異寫"],
  longer: ["Longer", "较长", "較長"],
  shorter: ["Shorter", "较短", "較短"],
  spellings: ["Spelt", "写法", "寫法"],
  spreadstretch: ["Spread through the text", "全文分布", "全文分布"],
  spreaddocument: ["Spread over documents", "各篇分布", "各篇分布"],
  spreaddocuments: ["Spread over documents", "各篇分布", "各篇分布"],
  from: ["from {0}", "自 {0} 起", "自 {0} 起"],
  concordance: ["Concordance", "例句", "例句"],
  lineCount: ["{0} lines", "{0} 条", "{0} 條"],
  oneLine: ["1 line", "1 条", "1 條"],
  absent: ["It does not occur in this corpus.", "本语料中未出现。", "本語料中未出現。"],
  otherwise: ["Here the model does not read it as one unit", "模型在此处未将其切为一个整体", "模型在此處未將其切為一個整體"],
  usesFirst: ["Uses first", "成词在前", "成詞在前"],
  textOrder: ["Text order", "原文顺序", "原文順序"],
  byLeft: ["By left", "按左邻", "按左鄰"],
  byRight: ["By right", "按右邻", "按右鄰"],
  correctTitle: ["Correct the boundaries", "修改词的边界", "修改詞的邊界"],
  moveEnd: ["move the end", "移动词尾", "移動詞尾"],
  moveStart: ["move the start", "移动词首", "移動詞首"],
  otherLine: ["another line", "换一条例句", "換一條例句"],
  outcome: ["Accept “{0}” and reject “{1}”", "收录「{0}」，排除「{1}」", "收錄「{0}」，排除「{1}」"],
  unmoved: ["Click a character, or use the arrow keys", "点选一个字，或按方向键", "點選一個字，或按方向鍵"],
  save: ["Save", "保存", "儲存"],
  cancel: ["Cancel", "取消", "取消"],
  close: ["Close", "关闭", "關閉"],
  cutText: ["Cut text", "试切", "試切"],
  cutTitle: ["See what your decisions change", "看看审定结果如何改变分词", "看看審定結果如何改變分詞"],
  paste: ["Paste any text", "粘贴任意文本", "貼上任意文字"],
  before: ["Without your decisions", "审定前", "審定前"],
  after: ["With your decisions", "审定后", "審定後"],
  keys: ["Keys", "快捷键", "快速鍵"],
  keyMove: ["Next and previous word", "下一条、上一条", "下一條、上一條"],
  keyDecide: ["Accept or reject, and move on", "收录或排除，并转到下一条", "收錄或排除，並轉到下一條"],
  keyTag: ["Accept as a person, place, office or term; 0 clears the tag",
    "收录为人名、地名、职官、术语；0 清除标签", "收錄為人名、地名、職官、術語；0 清除標籤"],
  keyReopen: ["Make it undecided again", "改回待审", "改回待審"],
  keySelect: ["Select several; the keys above then act on them all", "多选，上述按键对所选各条生效", "多選，上述按鍵對所選各條生效"],
  keyAll: ["Accept or reject every undecided word that the filters show",
    "收录或排除筛选出的全部待审词", "收錄或排除篩選出的全部待審詞"],
  keySearch: ["Search; show the filters", "搜索；显示筛选条件", "搜尋；顯示篩選條件"],
  keyEscape: ["Clear the selection, and go back to the list", "取消多选，回到词表", "取消多選，回到詞表"],
  saved: ["Decisions are saved at once in {0}. IK can poll {1}",
    "审定结果即时保存于 {0}。IK 远程词典：{1}", "審定結果即時儲存於 {0}。IK 遠端詞典：{1}"],
};

export function label(name, ...values) {
  const text = LABELS[name][LANGUAGES.indexOf(document.documentElement.lang)];
  return text.replace(/\{(\d)\}/g, (_, place) => values[place].toLocaleString("en"));
}

export function preferredLanguage() {
  const stored = localStorage.getItem("language");
  if (LANGUAGES.includes(stored)) return stored;
  if (!navigator.language.startsWith("zh")) return "en";
  return /Hant|TW|HK|MO/.test(navigator.language) ? "zh-Hant" : "zh-Hans";
}

export function setLanguage(language) {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-label]")) node.textContent = label(node.dataset.label);
  for (const node of document.querySelectorAll("[data-hint]")) {
    node.ariaLabel = label(node.dataset.hint);
    if ("placeholder" in node) node.placeholder = node.ariaLabel;
  }
}
