import { toAlternation } from './text.js';

// Keywords of bylines and datelines, as source strings for case-insensitive regular expressions. The labels of
// authors are also passed to `createKeywordFilter`, so each form of a word is written in full.

/** Precedes an author's name, with no colon required. */
export const BY = toAlternation(
  `by, von, par, por, door, av, af, przez, oleh, bởi, от, από, بقلم, מאת, geschrieben von`,
);

/**
 * Precedes an author's name only at the start of a line, because each is also a common word or part of a
 * name.
 */
export const WEAK_BY = toAlternation('di, de, da, od, vom, van');

/** Precedes `BY` or a colon. */
export const WRITTEN =
  toAlternation(`written, posted, published, authored, submitted, reported, reporting, compiled, created,
  started, asked, prepared, words, story, article, articles, text, texte, texto, testo, tekst, post, blog post, guest post, review,
  recipe, analysis, opinion, interview, (?:all )?posts, geschrieben, verfasst, veröffentlicht, erstellt, gepostet, eingestellt,
  (?:ein )?(?:artikel|beitrag|gastbeitrag|kommentar|bericht), (?:ein|eine) (?:kolumne|analyse|reportage), écrit, publié,
  rédigé, posté, propos recueillis, escrito, publicado, scritto, pubblicato, geschreven, skrevet, skriven, napisane`);

/** Precedes an author's name, with or without a colon. */
export const AUTHOR =
  toAlternation(`(?:about |meet )?(?:the |post |article )?(?:authors|author)(?:[(]s[)])?, writer, byline, contributors, contributor,
  (?:über den |über die )?(?:autorinnen|autorin|autoren|autores|autora|autore|autorka|autor(?:[(]en[)]|[*:/]in)?), thread starter,
  verfasserin, verfasser, auteures, auteurs, auteure, auteur, autrice, a cura di, авторы, авторка, автор, текст, yazar, yazan,
  penulis, szerző, tác giả, 作者, 撰文, 記者, 记者, 著者, 執筆者?, 筆者, 文(?=[:：/／｜]), 글(?= ?[:=/])`);

/** Precedes the name of someone who is not the author. */
export const OTHER_CREDIT =
  toAlternation(`(?:medically |expert |scientifically )?reviewed, reviewer, edited, fact.?check(?:ed)?,
  checked, modified, bearbeitet, verified, approved, translated, illustrat\\w+, photo\\w*, foto\\w*, images?, bild(?:er)?, video, powered, designed?,
  developed, hosted, theme, sold, sort(?:ed)?, filter, shop, browse, trusted, protected, presented, sponsored, übersetzt`);

export const PUBLISHED =
  toAlternation(`publi[sc]\\w*, posted, created, written, released, submitted, asked, started, veröffentlicht,
  erstellt, erschienen, erscheinungsdatum, veröffentlichung, geschrieben, verfasst, publiziert, gepostet, publiée?, posté, mise? en ligne, pubblicato,
  gepubliceerd, geplaatst, udgivet, julkaistu, opublikowan\\w+, dodano, опубликован[оа]?, опубліковано, yayın\\w*, giriş,
  نشر, פורסם, 发布, 發布, 發佈, 发表, 公開, 投稿, 掲載, 配信, 입력, 등록`);

export const MODIFIED =
  toAlternation(`updated?, modifi[ec]\\w*, modifiée?, edited, revised, reviewed, aktualisiert, aktualisierung,
  geändert, änderung, bearbeitet, überarbeitet, mise? à jour, màj, actualiza\\w+, atualiza\\w+, aggiorna\\w+, bijgewerkt,
  gewijzigd, o?[up]+dater\\w+, päivitetty, z?aktuali[zs]\\w+, обновлен[оа]?, оновлено, güncelle\\w+, diperbarui, cập nhật,
  تحديث, עודכן, 更新, 修改, 수정, 업데이트`);

/** Labels a date that is neither the publication date nor the modification date. */
export const OTHER_DATE =
  toAlternation(`joined, registered, member since, join date, beigetreten, registriert, dabei seit, born, birthday, founded,
  expires?, deadline, until, deliver\\w*, arrives?, retrieved, accessed, abgerufen, today, heute`);

/** Starts the signature of someone who changed a post. */
export const EDITED = `(?:(?:last|zuletzt) )?${toAlternation(
  'edited, last edit, bearbeitet, editiert, modifiée?, editad[oa], modificat[oa], изменён, отредактировано',
)}`;

/** Names the readers' comments in the heading above them. */
export const COMMENTS =
  toAlternation(`comments?, responses?, repl(?:y|ies), thoughts?, reactions?, kommentare?, antworten, gedanken?,
  commentaires?, réponses?, coment[aá]rios?, respuestas?, comment[oi], rispost[ae], reacties?, komentarz[ey]?,
  комментари[ийя], комментариев, yorum(?:lar)?, 件のコメント, コメント, 条?评论, 댓글`);

export const WEEKDAY = toAlternation(`(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,
  (?:mon|diens|donners|frei|sams|sonn)tag, mittwoch, (?:lun|mar|mercre|jeu|vendre|same)di, dimanche, lunes, martes,
  miércoles, jueves, viernes, sábado, domingo`);
