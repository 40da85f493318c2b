// What is known of English and of programmers' habits. Nothing here may be particular to one project or field.

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** They say nothing about which code is meant. */
export const STOP_WORDS =
  setOf(`a about also am an and any are as at be because been being but by can could did do
does doing done e eg etc for from g had happen happens has have here how i ie if in into is it its itself just may me
might must my of on onto or our s shall should so some such t than that the their them then there these they this those
to us via vs was we were what whatever when where whether which while who whom whose why will with within would you your`);

/** Common in questions and descriptions whatever their subject, but sometimes part of a name. */
export const WEAK_WORDS =
  setOf(`actually after all already another applied approach attempts based before behavior
behaviour between both code codebase decide decided decides defined determine determined determines during each either
every explain function functionality functions given handled handling helper implement implementation implementations
implemented implements inside instance internal internally logic made managed management mechanism mechanisms method
methods more need needs new no not one only other otherwise out over passed performed provide provided provides
responsible return returned returns same several show specific specified support through true under up use used uses
using value various way without work works`);

/** Short forms that are not simply the start of the word, which matches anyway. */
export const ABBREVIATIONS: readonly string[][] =
  `application app|argument arg args|attribute attr attrs|authentication auth|authorization auth|average avg|buffer buf|
callback cb|channel ch chan|character char chars|command cmd|compare cmp|configuration cfg conf config|context ctx|
copy cp|count cnt|database db|destination dst dest|directory dir dirs|environment env|equal eq|error err|exception exc|format fmt|
function fn func|header hdr|identifier id|image img|index idx|initialize init|integer int|length len|library lib|maximum max|minimum min|manager mgr|
message msg|number num|object obj|option opt opts|package pkg|packet pkt|parameter param params|password pwd passwd|
pointer ptr|previous prev|receive recv|reference ref refs|request req|response res resp|source src|string str|
synchronous sync|asynchronous async|temporary tmp temp|transaction tx txn|utility util utils|value val|variable var vars`
    .split("|")
    .map((group) => group.trim().split(" "));

/** Words that code and prose use for one another. */
export const SYNONYMS: readonly string[][] =
  `get fetch retrieve obtain|find lookup search locate discover detect|
create make build construct new|delete remove drop discard erase|add append insert push|clear reset clean|
check validate verify ensure|start begin launch|stop halt terminate shutdown|finish complete end|cancel abort|
run execute invoke call|convert transform|parse decode deserialize|encode serialize marshal|write save store|read load|
send emit dispatch deliver notify|choose select pick|evict purge prune cull|stale expire outdated old|compare match|print display show|copy clone duplicate|merge combine join|update modify change|size length|
error exception failure|throw raise|folder directory|setting option configuration|wait block|expire timeout|
first front|last back|contain include|equal same|lock mutex|iterate loop|strip trim`
    .split("|")
    .map((group) => group.trim().split(" "));

/** A line of a report that has no other words belongs to the form, and not to the fault. */
export const FORM_WORDS =
  setOf(`actual additional affected alternatives anything behavior behaviour browser bug call clear code concise
considered context current d describe description details else environment example expect expected feature happened
information installation instead issue last like log minimal most no operating os outcome output platform please
possible problem proposed recent related relevant report reproduce reproduction request response result results
screenshots see solution steps summary system traceback use using ve verifiable version versions`);
