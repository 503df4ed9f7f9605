// Boilerplate phrases of promotions, notices and comments. In most languages the corpus has too few pages to
// learn them. A phrase is one or two words; in Chinese and Japanese, two characters.

/** Prompts to read another page, subscribe or follow. */
export const PROMOTION_PHRASES = `
read more, read also, also read, read next, related articles, related article, related stories, related story,
related posts, related content, related reading, related coverage, more from, more stories, also like, most read,
sign up, subscribe to, subscribe now, subscribe today, subscribe for, our newsletter, free newsletter,
daily newsletter, weekly newsletter, your inbox, follow us, follow our, share this, join our, support our, support us, all rights, rights reserved, affiliate links, may earn, continue reading,
continues below, enjoying this, enjoyed this, advertisement, sponsored, unsubscribe, whatsapp channel,
lesen sie, lies auch, auch interessant, mehr zum, mehr dazu, mehr lesen, auch lesen, weitere artikel, ähnliche artikel,
ähnliche beiträge, auch interessieren, schon gelesen, folgen sie, folge uns, folgt uns, unseren newsletter, unserem newsletter,
jetzt anmelden, alle rechte, unterstützen sie, externer inhalt, externen inhalt, abonnieren,
anzeige, werbung, weiterlesen, lesetipp, lire aussi, lire également, à lire, même sujet, même thème, abonnez vous,
inscrivez vous, suivez nous, tous droits, vous reste, notre newsletter, publicité, lea también, lee también, leer más,
leer también, puede interesar, podría interesar, seguir leyendo, sigue leyendo, noticias relacionadas, suscríbete,
síguenos, únete, publicidad, leia também, leia mais, veja também, publicidade, leggi anche, leggi tutto,
potrebbe interessarti, riproduzione riservata, iscriviti, pubblicità, lees ook, lees meer, schrijf je, abonneer, advertentie,
läs också, läs mer, läs även, prenumerera, annons, les også, les mer, annonse, læs også, læs mere, lue myös, lue lisää,
mainos, czytaj także, czytaj też, czytaj również, czytaj więcej, zobacz także, zobacz też, zobacz również, reklama,
čtěte také, přečtěte si, psali jsme, citește și, читайте также, читайте ещё, читайте також, реклама, подписывайтесь,
подпишитесь, διαβάστε επίσης, ilgili haber, reklam, baca juga, xem thêm, اقرأ أيضا, اقرأ أيضاً, إقرأ أيضا, اقرأ المزيد,
إعلان, भी पढ़ें, और पढ़ें, קראו עוד, 관련 기사, 무단 전재, 저작권자, 转载, 転載, 広告, 广告`;

/** Promotion words that count only as the first word of a block. */
export const LEADING_KEYWORDS =
  'related, recommended, subscribe, read, watch, listen, follow, share, tags, schlagwörter, teilen';

export const CONSENT_PHRASES = `
cookies, cookie, consent, legitimate interest, personal data, our partners, access information, privacy policy,
einwilligung, datenschutzerklärung, personenbezogene, berechtigten interesses, unsere partner, consentement,
nos partenaires, données personnelles, consentimiento, datos personales, consenso, dati personali, consentimento,
toestemming, samtycke, kakor, samtykke, informasjonskapsler, evästeitä, zgody, ciasteczka, çerez, çerezler, согласие, 쿠키`;

/** Phrases in the heading of a comment list. */
export const COMMENT_HEADING_PHRASES = `
comments, comment, responses, response to, replies, thoughts on, kommentare, kommentar, leserkommentare, antworten,
gedanken zu, commentaires, commentaire, comentarios, comentários, commenti, reacties, kommentarer, kommentit, komentarze,
komentáře, комментарии, комментариев, yorumlar, تعليقات, التعليقات, 댓글, コメ, 评论, 評論`;
