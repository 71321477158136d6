"""How ordinary a word is in a developer's talk with an agent. A store of three notes cannot tell that.

White space parts the words, and one form of a word stands for all that share its stem.
"""

EMPTY_WORDS = """
yes yeah yep yup no nope not never none ok okay sure fine good great nice cool perfect awesome right wrong correct
thanks thank please pls sorry hi hello hey hmm oh ah oops wait well lgtm alright exactly actually really very too quite
pretty maybe perhaps probably basically simply still yet already again now then next later soon today here anyway
instead rather else anything something everything nothing anyone someone everyone somewhere anywhere everywhere thing
stuff way bit lot little much many few less least enough every both either neither same another even ever always once
unless during behind earlier longer fully plus alone alongside regardless known sent pre sub co mid anti foo twice ago
forever first second third last two three me my mine myself yourself itself am being doing done don doesn didn isn aren
wasn weren won wouldn shouldn couldn haven hasn cannot ll ve re d m let lets go goes going went gone ahead get got make
made take took give gave put keep kept come came see saw seen look know knew think thought want need like try tried use
used using say said tell told ask mean meant seem sound feel guess wonder hope help continue proceed carry show explain
describe remind happen happened work working works able possible ready quick quickly better best worse bad new old
around back down off through without within between against across along since until whether though although however
otherwise via per etc vs shall might whose whom whatever whenever suppose supposed gets kind sort idea sense understand
find found figure start begin finish stop add fix change update check run ran running write wrote written currently
current properly correctly further far own whole entire above below under inside onto away together

ja nein bitte danke gut weiter mach mache machen mal noch auch nicht kein keine und oder aber der die das den dem des
ein eine einen einem einer ist sind wird werden wurde hat haben kann kannst können soll sollen muss ich du wir es sie
mir mich uns wie warum wo wann welche dieser diese dieses diesen mit von zu zum zur im auf aus bei nach für über dass
wenn jetzt dann hier nur schon sich so zeig zeige erkläre oui non merci plaît plait vas continue fais faire peux peut le
la les un une de ce cet cette ces est sont et ou mais pas ne que qui quoi pourquoi comment où quand je tu il elle nous
vous moi dans sur pour avec sans par au aux en ça très sí si gracias favor vale sigue haz hacer puedes el los las lo del
al una unos este esta esto ese esa eso está están son hay qué cómo como cuál cuándo dónde porque por para con sin pero
más muy se su mi nos yo ahora quiero necesito puedo pueda puedan hace tiene tienen todo todos otro otra aquí también nee
graag bedankt ga maar door kun kan jij ik we het een van voor met aan op naar niet geen dit dat deze wat hoe waarom waar
welke zijn wordt worden heeft moet mag ook nog nu dan als of om te bij er laat maak maken voeg toe sim não nao obrigado
obrigada pode faça fazer os um uma da dos na nas ao isso isto esse essa são tem com sem mas muito eu você agora onde
qual да нет не ок хорошо спасибо пожалуйста давай продолжай сделай покажи объясни добавь исправь и или но а в во на с со
по к из от до для за у о об это этот эта эту этого что как почему где когда какой я ты мы мне нам он она они его все всё
ещё еще уже теперь тут здесь так бы же ли есть можно нужно надо который через между ні добре дякую зроби додай напиши
виправ і й та чи або але що як чому де коли який яка яке які цей ця це ці той те того саме між від після зі ще вже раз
треба можна потрібно щоб він вона вони завжди там був була було були

行不行 可不可以 怎么回事 一套 一下子 有个 这边 那边 以后 以前 比较 不同 还 要 想 让 给 他 她 个 别 先 用 做 加 里 有 到
说 好的 好 可以 继续 谢谢 请 麻烦 帮我 帮忙 帮 给我 一下 一个 一些 一点 一遍 这个 那个 这些 那些 这里 那里 这样 那样
这段 这次 这 那 为什么 怎么样 怎么办 怎么 什么 哪些 哪个 哪里 如何 是不是 有没有 能不能 要不要 是否 没有 没问题 不是
不要 不用 不对 我们 你们 我 你 它 的 了 吗 呢 吧 啊 把 被 是 在 和 或者 但是 然后 还是 还有 已经 现在 刚才 应该 需要
想要 就是 就 都 也 再 又 很 太 看看 看 试试 告诉 解释 说明 开始 完成 直接 重新 所有 全部 如果 因为 所以 时候 之前 之后
上面 下面 里面 有点 知道 觉得 进行 使用 はい いいえ お願いします ありがとう ください 続けて して します しました ました
ません ですか です ます この その これ それ なぜ どう ない いる ある する から まで について を は が に の で と も 네
아니요 계속 진행 감사합니다 고마워 해줘 해주세요 주세요 좋아 이거 그거 어떻게 왜
"""
"""These say nothing of a subject."""

WORKING_WORDS = """
test testing unit suite case spec coverage assert assertion mock stub fixture pass fail failure flaky green red skip
code codebase source file folder directory dir path line function func method class module package library lib import
export variable var const constant parameter param argument arg return value type string number int integer float bool
boolean list array dict dictionary object map set key field property attribute null undefined nil true false empty name
rename move copy delete remove drop create edit modify replace insert append extract inline split merge combine refactor
simplify clean cleanup tidy rewrite improve optimize implement implementation handle handler call caller bug error
exception warning issue problem crash broken break broke throw threw raise catch trace traceback stack debug log logging
print output input result message comment docstring doc docs documentation readme typo spelling text word build compile
compiler install uninstall dependency version upgrade bump lint linter format formatter formatting style indent
indentation whitespace tab space blank commit push pull branch main master rebase squash amend stash checkout revert
undo redo diff patch pr git repo repository conflict review approve stage status history tag slow fast speed performance
time long short big small large simple easy hard complex clear readable clearer loop condition statement expression
logic block helper util utility wrapper interface signature annotation hint project app application program script
command tool option flag setting config configuration default setup data user item element entry record row column table
index count size length order sort filter search grep step plan task todo feature part section piece point detail
example summary summarize overview approach solution question answer reason difference alternative suggestion suggest
recommend note read open close save load send missing unused duplicate extra unnecessary exist existing previous recent
latest original final local top bottom end left side edge place instance support allow include ensure verify validate
confirm apply turn switch follow generate convert parse define declare expect expected unexpected got actual match
compare rerun retry restart execute server client request response api endpoint url page button src tmp usr bin py js ts
tsx jsx md json txt self def leave stay hold pick choose prefer mention walk mind worry forget ignore instead wrap reuse
repeat bring cause info warn err fatal panic exit typeerror valueerror keyerror attributeerror assertionerror stderr
stdout smaller bigger shorter faster simpler cleaner double early day week minute hour moment morning yesterday tomorrow
minor major proper wrong manual automatically

测试 单元 用例 代码 文件 目录 函数 方法 变量 参数 返回 类型 名字 命名 改名 修改 改成 修复 删除 删掉 去掉 添加 增加 新增
加上 创建 更新 重构 优化 简化 实现 检查 运行 执行 错误 报错 异常 问题 失败 通过 成功 警告 日志 输出 输入 结果 注释 文档
构建 编译 安装 依赖 版本 格式 提交 推送 分支 合并 撤销 回滚 改动 项目 脚本 命令 配置 数据 用户 功能 逻辑 步骤 方案 总结
例子 内容 处理 调用 支持 生成 テスト コード ファイル 関数 変数 エラー 修正 追加 削除 変更 実行 確認 説明 失敗 ビルド
コミット 名前 테스트 코드 파일 함수 변수 오류 에러 수정 추가 삭제 변경 실행 확인 설명 실패 빌드 커밋 이름 fehler datei
funktion variable ändere ändern behebe erreur fichier fonction corrige ajoute archivo función prueba pruebas corregir
arregla agrega añade cambia código nombre arquivo função teste testes erro corrija adicione nome тест тесты код файл
файле функция функцию переменную ошибка ошибку сборка запусти удали коммит
"""
"""These come up in any project on any day."""

COMMON_WORDS = """
access account action active address admin agent algorithm alias align analysis analyze argue architecture area async
await attempt auth author available avoid background backend backup bar base basic batch behavior behaviour binary body
border box browser buffer bundle business byte cache callback cancel card center chain channel char character chart
child choice ci click clone collection color colour common company complete component compute concept connect connection
consistent console constructor container content context control controller core cost cover cpu css csv custom cut cycle
dark database date db dead deal decide decision decorator deep delay demo depend deploy deprecated design dev develop
developer development device dialog direct disable disk display docker document double download draft draw due dynamic
early effect efficient email enable encode engine enum env environment equal event exact exit extend extension external
face fact fall fetch fill fit flow focus font footer force form frame framework free fresh front frontend full future
gap general generic github global goal graph group grow guard guide half hand hang hash head header heading health heavy
height hide high hit home hook host html http https human icon id identify image important increase info information
init initial initialize integration internal invalid iterate java javascript job join jump label language large late
launch layer layout lead leak learn level light limit link live lock login look low machine maintain manage manager
margin mark markdown max maximum measure member memory menu meta middle migration min minimum mobile modal mode model
money month mount multiple native nest network node normal notice npm offer online operation operator outside overflow
override owner padding pair panel parallel parent partial pattern pay people permission person phase picture pip
pipeline platform play plugin pointer policy port position post power practice prepare present press prevent primary
priority private process produce product production profile progress promise prompt protect provide public publish
purpose pytest python quality query queue random range rate raw reach react real receive recursion recursive reduce ref
reference refresh regex register regular relate relative release remain remote render report require requirement
research reset resolve resource rest restore risk role root round route router rule runner runtime rust safe sample
scale scan schedule schema scope screen scroll secure security select separate sequence serve service session shape
share shell ship sign signal similar single site skill slice snippet software solve special specific sql stable standard
state static store story strategy stream strict strong struct structure submit success swap sync syntax system talk
target team template temporary term terminal theme thread throw ticket timeout timestamp title toggle token topic total
touch track transform tree trigger trim tuple typescript ui unique unknown upload usage valid view visible watch web
website weight wide width window wire workflow world yaml year zero ago almost among become believe build buy care
certain decent different drive enter especially except explore four five six ten hundred friend game happy hear idea
interest life likely lose lost love matter meet miss often past plain quiet remember sell sit sleep stand stuck sudden
teach truth usual various weird win wish worth accept adapt addition advance affect ai appear artifact assign assume
attach auto automate aware backward bare bash bind black blue boundary brief built capture claim claude cli compatible
complain concrete concurrent constraint construct consume convention conversion corrupt counter creation critical cross
daily defer definite deliberate deliver depth derive descriptive detect discover distinct domain downstream dump
duration effort emit escape evaluate exceed exclude expand experience explicit expose fallback feedback filename fire
forward gain graceful guarantee hardcode hidden huge immediate impact independent inspect instant intend intent interact
investigate isolate kill lack land lazy legacy locate logger lookup lower math medium metadata minimal mismatch mix
multi navigate near numeric obvious omit outcome overwrite parser paste pending permanent persist placeholder precise
prefix preserve prior prop propose prove pure quote race rebuild reflect refuse regenerate regress reject relevant
reliable rely reproduce restrict reverse shift shrink silent spot stale startup storage strip succeed suppress surface
temp tiny treat trivial verbose visual waste weak white

接口 服务 请求 响应 页面 按钮 组件 模块 系统 环境 性能 速度 时间 状态 结构 设计 规则 流程 任务 工具 模型 信息 字段 列表
数组 对象 字符 循环 条件 判断 默认 设置 启动 部署 发布 缓存 数据库 前端 后端 样式 显示 保存 读取 写入 加载 查询 搜索
清理 维护 定义 计划 确认 级别 超时 覆盖 重复 公共 清楚 简单 简洁 情况 考虑 思路 风险 写法 地方 方式 今天 一样 遗漏 边界
分析 区别 原因 意思 建议
"""
"""These are ordinary too, but two or three of them can name a subject."""

GUIDANCE_KINDS = frozenset(("feedback", "decision", "decisions", "adr", "adrs", "correction", "corrections", "决策"))
"""In a note's type or path, these mark a decision or a user's correction."""
