import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from './engine.js';
import { removeHttpHeaders, runOffline, writeFiles } from './engine.js';
import type { Message, Post } from './posts.js';
import { formatBody } from './posts.js';

const escapeCardValue = (text: string) => text.replace(/\s/g, '\\s');
const hashArtifact = (artifact: string) => hash('sha3-256', artifact);

/** Returns a forum post in Fossil's artifact format. `threadCards` has its title, or else the post that it answers. */
function formatArtifact({ author, text }: Message, time: string, threadCards: string): string {
  const cards = `D ${time}\n${threadCards}\nN text/x-markdown\nU ${escapeCardValue(author.trim() || 'anonymous')}\nW ${Buffer.byteLength(text)}\n${text}\n`;
  return `${cards}Z ${hash('md5', cards)}\n`;
}

/** Returns the artifacts of a thread, starting with its first post. */
function formatThread({ title, author, introduction, date, replies }: Post): string[] {
  const root = formatArtifact(
    { author, text: introduction },
    `${date}T09:00:00`,
    `H ${escapeCardValue(title)}`,
  );
  const replyCards = `G ${hashArtifact(root)}\nI ${hashArtifact(root)}`;
  return [
    root,
    ...replies.map((reply, index) => formatArtifact(reply, `${date}T${10 + index}:00:00`, replyCards)),
  ];
}

export const FOSSIL: Engine = {
  name: 'fossil',
  themes: ['default', 'ardoise', 'xekri'],
  renderSite({ theme, posts, directory }) {
    const environment = { FOSSIL_HOME: directory, USER: 'editor' };
    const runFossil = (args: string, input?: string) =>
      runOffline(['fossil', ...args.split(' ')], directory, { input, environment });
    const threads = posts.map(formatThread);
    for (const artifact of threads.flat())
      writeFiles(directory, { [`artifacts/${hashArtifact(artifact)}`]: artifact });
    runFossil('reconstruct forum.fossil artifacts');
    // Capability 2 is reading the forum.
    runFossil('user capabilities nobody gjorz2 -R forum.fossil');
    return threads.map(([root]) => {
      const path = `forumpost/${hashArtifact(root).slice(0, 10)}`;
      const request = `GET /${path} HTTP/1.0\r\nHost: forum.example\r\n\r\n`;
      return {
        html: removeHttpHeaders(runFossil(`http forum.fossil --nojail --skin ${theme}`, request)),
        path,
        content: '.forumPostHdr, .forumPostBody',
      };
    });
  },
};

/** Returns the messages of a thread in mbox format, starting with its first. */
function formatMailThread(post: Post): string[] {
  const { title, author, date, slug, replies } = post;
  return [{ author, text: formatBody(post) }, ...replies].map((message, index) => {
    const headers = [
      'From list@lists.example Mon Jan  4 09:00:00 2021',
      `From: ${message.author} <user${index}@lists.example>`,
      `Subject: ${index > 0 ? 'Re: ' : ''}${title}`,
      `Date: ${new Date(`${date}T${10 + index}:00Z`).toUTCString()}`,
      `Message-ID: <${index}.${slug}@lists.example>`,
      ...(index > 0 ? [`In-Reply-To: <0.${slug}@lists.example>`] : []),
      'Content-Type: text/plain; charset=utf-8',
    ];
    return `${headers.join('\n')}\n\n${message.text.replace(/^From /gm, '>$&')}\n\n`;
  });
}

export const MHONARC: Engine = {
  name: 'mhonarc',
  themes: ['default'],
  renderSite({ posts, directory }) {
    const threads = posts.map(formatMailThread);
    // The first messages come first, so that their page numbers are the indexes of `posts`.
    const messages = [...threads.map(([first]) => first), ...threads.flatMap(([, ...replies]) => replies)];
    writeFiles(directory, { 'list.mbox': messages.join('') });
    runOffline(['mhonarc', '-quiet', 'list.mbox'], directory);
    return posts.map((_, index) => {
      const path = `msg${String(index).padStart(5, '0')}.html`;
      return {
        html: readFileSync(join(directory, path), 'utf8'),
        path: `archive/${path}`,
        content: 'h1 + hr + ul, pre',
      };
    });
  },
};
