/** The phrases of one type of notice. All patterns expect the output of `normalizeForMatching`. */
export interface PhrasePatterns {
  /** Phrases that state the notice. */
  readonly notice: RegExp;
  /** Broader terms, which show that the surrounding text is on the same topic. */
  readonly topic: RegExp;
  /** Whether such a page typically lists links to other pages. */
  readonly hasSuggestedLinks?: boolean;
}

const joinPatterns = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

export const CONSENT: PhrasePatterns = {
  notice: joinPatterns(
    /cookie|consent|before you continue|your privacy|privacy (?:choices|preferences|settings)|our partners/,
    /einwillig|zustimm|mit werbung|datenschutz-?einstell|traceurs|vie privée|consens|privacidad|toestemming/,
    /ciasteczk|prywatnoś|kakor|samtyk|informasjonskaps|eväste|souhlas|sütik|çerez|куки|согласи|згод|συγκατάθεσ/,
    /クッキー|同意|쿠키|동의|ملفات تعريف الارتباط|עוגיות|คุกกี้|कुकी/,
  ),
  topic: joinPatterns(
    /priva|prywat|personali[sz]|partner|partenaires|socios|vendor|advertis|\bads\b|tracking|legitim|légitime/,
    /\bdata\b|daten|données|\bda[td]os\b|\bdati\b|gegevens|\bdan(?:e|ych)\b|данны|werbung|publici|pubblicit|reklam/,
    /accept|akzept|acept|accett|aceit|reject|ablehn|refus|rechaz|rifiut|settings|preferen|browser|device|analy[sz]|experience|\bsit[eio]|website|\buses? cookies|nutzen cookies|verwende|utili[sz]|\babo/,
    /реклам|広告|广告|隐私|個人情報|개인정보|광고|الخصوصية|بيانات|ข้อมูล/,
  ),
};

export const CHALLENGE: PhrasePatterns = {
  notice: joinPatterns(
    /^just a moment|^one more step|^attention required|checking (?:your browser|if the site connection)|bot check/,
    /(?:you are|you're|are you) (?:not )?(?:an? )?(?:real )?(?:human|robot|bot)\b|unusual (?:traffic|activity)/,
    /(?:verifying|verify) your browser|human verification|security (?:check|verification)\b|press (?:&|and) hold/,
    /pardon our interruption|you(?: have|'ve) been blocked|automated (?:queries|requests|access|traffic)|ddos.(?:protection|guard)/,
    /(?:complete|solve) the (?:captcha|challenge|puzzle)|(?:enter|type) the characters|incapsula incident|url was rejected/,
    /ein mensch (?:sind|bist)|kein (?:ro)?bot|sicherheits(?:über)?prüfung|browser wird (?:über|ge)prüft|ungewöhnlichen datenverkehr/,
    /êtes (?:bien )?(?:un )?(?:être )?humain|(?:pas|non) (?:à )?un robot|vérification de (?:sécurité|votre navigateur)/,
    /(?:eres|es|é|sei|essere) (?:una? |um )?(?:ser |essere )?(?:humano|umano|robot|robô)|verifica\S* d[ei] (?:segur|sicur)/,
    /geen robot|een mens bent|jesteś (?:robotem|człowiekiem)|(?:inte|ikke) (?:är|er) en robot|nejste robot|robot olmadığ|insan olduğ/,
    /не робот|вы человек|провер\S+ (?:вашего )?браузер|bukan robot|không phải (?:là )?(?:robot|người máy)/,
    /ロボットでは|人間であること|[人机機]{2}[验驗][证證]|安全[验驗][证證]|您是真人|滑块|访问异常|로봇이 아|사람인지|لست (?:روبوت|برنامج)|أنك إنسان|ไม่ใช่(?:หุ่นยนต์|บอท)|เป็นมนุษย์/,
  ),
  topic:
    /captcha|bot\b|robot|human|secur|sécur|segur|sicher|sicur|verif|vérif|browser|navig|naveg|automat|block|ray id|\bip\b|javascript|cookie|network|request|traffic|scrap|запрос|браузер|验证|確認|확인/,
};

export const ERROR: PhrasePatterns = {
  hasSuggestedLinks: true,
  notice: joinPatterns(
    /^(?:http |error |status )*(?:40[0-5]|410|429|451|50[0-4]|52\d)(?:$|\s*[-–—:|.!]| error)|\b(?:error|fehler|erreur|errore?|erro|fout|błąd|hata)(?: code)?:? [45]\d\d\b/,
    /not found|(?:n't|not) (?:be found|(?:seem to )?find (?:th|what|it))|(?:page|url) .{0,50}(?:n't|not|no longer) exists?|nothing (?:was )?found/,
    /(?:page|content|article|story|listing|site|service|video|post) (?:is |has been |was )?(?:no longer|not |isn't|temporarily |currently |un|removed|deleted)\s?(?:un)?(?:available|\.|$)/,
    /server error|bad (?:gateway|request)|gateway time-?out|forbidden|access (?:is )?denied|too many requests|^error$|unauthorized/,
    /something went wrong|error (?:has )?occurred|(?:application|database|runtime|fatal|critical) error|error establishing|could not be satisfied/,
    /(?:site|service|we're|we are) .{0,40}maintenance|^(?:under|scheduled|down for|briefly unavailable for scheduled) maintenance|maintenance mode|be (?:right )?back (?:soon|shortly)|account (?:has been )?suspended|domain (?:is|may be) for sale|available in your (?:country|region)/,
    /nicht (?:gefunden|(?:mehr )?verfügbar|erreichbar)|(?:existiert|gibt es) (?:leider )?nicht|fehler (?:ist )?aufgetreten|serverfehler|^wartungs|(?:seite|website) .{0,40}wartungs|zugriff verweigert/,
    /introuvable|non trouvée|n'existe (?:pas|plus)|erreur (?:est survenue|interne)|indisponible|en maintenance|accès (?:refusé|interdit)/,
    /n(?:o|ão) (?:se ha |foi |fue )?encontra|n(?:o|ão) existe|(?:no |in)dispon[ií][bv]|(?:en|em|in) (?:mantenimiento|manutenção|manutenzione)|non (?:è stata )?trovata|non esiste/,
    /niet gevonden|bestaat niet|nie (?:znaleziono|została znaleziona|istnieje)|(?:inte|ikke) (?:hittas|fundet|funnet)|hittades inte|ei löy|nenalezena|nem található|bulunamadı|nu a fost găsit/,
    /не найден|не знайден|не существует|ошибка (?:[45]\d\d|сервера)|недоступ|технические работы|доступ запрещ|δεν βρέθηκε|tidak ditemukan|không tìm thấy/,
    /見つかりません|エラーが発生|メンテナンス中|不存在|找不到|未找到|[维維][护護]中|服务器错误|찾을 수 없|오류가 발생|점검 중|غير موجود|حدث خطأ|یافت نشد|לא נמצא|ไม่พบหน้า|नहीं मिला/,
  ),
  topic:
    /\b[45]\d\d\b|err(?:or|eur|o)|fehler|sorry|apolog|try |p[aá]g(?:e|ina)|seite|home|search|\burl|link|serv[ei]|request|moved|address|страниц|ページ|页面|페이지|صفحة/,
};

export const LOGIN: PhrasePatterns = {
  notice: joinPatterns(
    /\b(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)\b|authentication required|members only|password.protected|(?:create an?|register for a)(?: free)? account/,
    /anmeld|einlogg|angemeldet|melden? (?:sie sich|dich)|connexion|connect(?:ez-vous|er|é)|identifiez-vous|inici\S+ (?:de )?(?:sesión|sessão)|\bentrar\b|\baccedi/,
    /inloggen|aanmelden|zaloguj|logowanie|logga in|logg inn|log ind|kirjaudu|přihl[aá]|bejelentkez|giriş yap|войти|войдите|\bвход|^вход|авториз|увійти|\bmasuk\b|đăng nhập/,
    /ログイン|サインイン|登[录錄入]|로그인|تسجيل الدخول|התחבר|เข้าสู่ระบบ|लॉग ?इन/,
  ),
  topic:
    /passw|account|e-?mail|regist|sign ?up|member|terms|konto|compte|mot de passe|cuenta|contraseña|senha|wachtwoord|hasł|парол|パスワード|密[码碼]|비밀번호|كلمة (?:ال)?مرور|รหัสผ่าน/,
};

export const PAYWALL: PhrasePatterns = {
  notice: joinPatterns(
    /(?:for|to) (?:our )?(?:paid|paying|premium) (?:subscribers|members)|subscribers?[ -](?:only|exclusive)|members?[ -]only (?:story|article|content|post)|(?:only|exclusive(?:ly)?|reserved) (?:available )?(?:for|to) (?:subscribers|members)/,
    /already (?:a (?:paid )?subscriber|have a subscription)|(?:reached|used|read) .{0,30}(?:free (?:articles|stories)|article limit|limit of free)|subscription (?:is )?required/,
    /nur (?:für|mit) .{0,12}abo|exklusiv für abonnent|(?:bereits|schon) (?:ein )?(?:\S+-)?abo|réservée? aux abonné|déjà abonné|il vous reste \d+/,
    /(?:exclusiv[oa]|solo|sólo) para (?:suscriptores|assinantes)|ya (?:eres|es) suscriptor|já é assinante|riservat[oa] agli abbonati|già abbonato/,
    /voor abonnees|al abonnee|dla (?:prenumeratorów|subskrybentów)|masz już (?:prenumerat|subskrypc)|redan prenumerant|allerede abonnent|vain tilaajille|pro předplatitele|abonelere özel/,
    /(?:для|только) подписчик|по подписке|有料(?:会員限定|記事です)|会員限定(?:記事|です)|付[费費](?:内容|內容|阅读|会员)|订阅后|유료 ?(?:회원|기사)|구독자 전용|للمشتركين|למנויים|เฉพาะสมาชิก/,
  ),
  topic:
    /subscri|unlimited|(?:per|a|\/) ?(?:month|week)\b.{0,60}(?:access|cancel)|membership|\bupgrade|free trial|premium|\babo(?:\b|nn)|abbona|suscr[ií]|assin[ae]|prenumer|subskryp|tilaa|předplat|подпис|購読|有料|[订訂][阅閱]|付[费費]|구독|اشترا?ك|מנוי|berlangganan/,
};

/** Prompts to continue reading, as in an offer or login request that follows a teaser. */
export const CONTINUE_READING = joinPatterns(
  /(?:continue|keep|finish) reading|\bread on\b|(?:read|unlock|access|view|see) (?:th(?:e|is) )?(?:full|rest|whole|entire|complete|this) ?(?:of|article|story|post|content|report|thread)|to continue|(?:subscribe|register|(?:log|sign) ?(?:in|up)) (?:now )?to (?:read|unlock)|(?:read|lese|læse|läsa) m(?:ore|ere?)\?/,
  /weiter(?:zu)?lesen|lesen sie (?:jetzt )?weiter|(?:ganzen|vollständigen) artikel|(?:lire|leggere) l'artic|(?:leer|ler) (?:el|este|o|a|esta) (?:artículo|artigo|matéria|noticia)|lire la suite|(?:continuer|poursuivre) (?:à lire|(?:la|votre) lecture)/,
  /(?:seguir|sigue|continuar|continúa|continue) (?:leyendo|lendo|a ler)|continua(?:re)? a leggere|verder (?:te )?lezen|lees verder|czyta[jć] dalej|läsa? vidare|l[eæ]se? videre|okumaya devam/,
  /(?:читать|прочитать) (?:дальше|полностью)|продолжить чтение|続きを(?:読|お読)|残り\d+文字|[继繼][续續][阅閱][读讀]|[阅閱][读讀]全文|계속 읽|(?:متابعة|مواصلة|لإكمال) (?:ال)?قراءة|อ่านต่อ/,
);

/** Phrases with which an offer refers to the current article. */
export const THIS_ARTICLE =
  /\bth(?:is|e rest of) (?:\w+ )?(?:article|story|post|content)|\byou(?:'ve| have)|diese[rn] (?:artikel|inhalt)|cet article|este (?:artículo|artigo|conte)|questo (?:articolo|contenuto)|dit artikel|эта статья|この記事|本文/;

export const ACCEPT =
  /accept|agree|allow|consent|got it|^ok|akzept|zustimm|einverstanden|acept|accett|aceit|concord|akkoord|akcept|zgadzam|godk|godta|hyväksy|souhlas|elfogad|kabul|прин[яи]|соглас|αποδοχ|同意|接受|동의|قبول|موافق|ยอมรับ/;

/** Users who ask about a notice write in the first person. Sites do not. */
export const FIRST_PERSON = /\b(?:my|i (?:get|keep|tried|have)|ich|meine[mnr]?|j'ai|tengo)\b|у меня/;

export const ADDRESSES_READER =
  /\b(?:your?|sorry|please|oops|sie|ihre?|du|leider|bitte|vous|votre|désolés?|usted|tu|sentimos|favor|você|spiacenti|je|uw?|przepraszamy)\b|ваш|(?:^| )вы |извините|пожалуйста|ください|申し訳|[您请請]|抱歉|세요|죄송|عذر|يرجى|กรุณา|ขออภัย/;

/** The first words of a help page's headline. */
export const HELP_HEADLINE =
  /^(?:how|why(?! have i| am i| did this)|what is|what does|fix(?:ing)?|understanding|troubleshooting|wie|warum|comment|pourquoi|cómo|qué es|como|come|как) /;

export const JAVASCRIPT_REQUIRED: PhrasePatterns = {
  notice: /javascript|\bjs\b|unsupported browser|browser is not supported/,
  topic:
    /enabl|disabl|browser|requir|aktiv|activ|attiv|habilit|necesit|navig|naveg|ingeschakeld|włącz|включ|有効|启用|啟用|활성|تفعيل|تمكين|เปิดใช้/,
};

export const LOADING =
  /^(?:loading|please wait|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento|ładowanie|yükleniyor|загрузка|読み込み中|(?:正在)?加载|載入中|로딩|جار\S* التحميل|กำลังโหลด)|^\{\{.*\}\}$/;

/** Converts `text` to lower case with straight apostrophes, as the patterns expect. */
export const normalizeForMatching = (text: string): string => text.toLowerCase().replaceAll('’', "'");

export const matchesPhrases = ({ notice, topic }: PhrasePatterns, text: string): boolean =>
  notice.test(text) || topic.test(text);
