import type { Content } from '../render/content.js';
import type { Post, StructuredData } from './types.js';

/** Adds the data of a later page of an article, thread or listing to `data`. */
export function appendStructuredData(data: StructuredData<Content>, addition: StructuredData<Content>): void {
  data.schemaOrg = appendNew(data.schemaOrg, addition.schemaOrg, (entity) => JSON.stringify(entity));
  if (addition.items) data.items = appendNew(data.items ?? [], addition.items, ({ url }) => url);
  if (addition.posts) data.posts = appendPosts(data.posts ?? [], addition.posts);
  if (addition.product) data.product = withMissingFields(data.product, addition.product);
  if (addition.recipe) data.recipe = withMissingFields(data.recipe, addition.recipe);
  if (addition.event) data.event = withMissingFields(data.event, addition.event);
}

function appendNew<Value>(values: Value[], additions: Value[], getKey: (value: Value) => unknown): Value[] {
  const knownKeys = new Set(values.map(getKey));
  return values.concat(additions.filter((value) => !knownKeys.has(getKey(value))));
}

/** Omits the posts that every page repeats, such as the question, and renumbers `replyTo`. */
function appendPosts(posts: Post<Content>[], additions: Post<Content>[]): Post<Content>[] {
  const getKey = ({ author, published, content }: Post<Content>) =>
    JSON.stringify([author, published, content]);
  const knownIndexes = new Map(posts.map((post, index) => [getKey(post), index]));
  const joined = [...posts];
  const joinedIndexes: number[] = [];
  for (const post of additions) {
    const replyTo = post.replyTo === null ? null : joinedIndexes[post.replyTo];
    joinedIndexes.push(knownIndexes.get(getKey(post)) ?? joined.push({ ...post, replyTo }) - 1);
  }
  return joined;
}

/** Fills the null and empty fields of `subject` from `addition`, unless that has another name. */
function withMissingFields<Subject extends { name: string | null }>(
  subject: Subject | undefined,
  addition: Subject,
): Subject {
  if (subject?.name !== addition.name) return subject ?? addition;
  const isKnown = (value: unknown) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0;
  return {
    ...addition,
    ...Object.fromEntries(Object.entries(subject).filter(([, value]) => isKnown(value))),
  };
}
