import type { ComponentChildren } from 'preact';
import { isObject } from '../../../../core/json.js';
import type {
  EventDetails,
  Item,
  Post,
  Product,
  Recipe,
  StructuredData,
} from '../../../../core/structured/types.js';
import { Content, RemoteImage } from '../../components/content.js';
import { PropertyList } from '../../components/output.js';
import { detectDirection, formatCount, formatDate, joinWithDots } from '../../format.js';

export function hasStructuredData(data: StructuredData): boolean {
  return Object.values(data).some((value) => (Array.isArray(value) ? value.length > 0 : value));
}

export function StructuredView({ data }: { data: StructuredData }) {
  const { product, recipe, event, posts = [], items = [], schemaOrg } = data;
  return (
    <div class="structured">
      {product && <ProductCard product={product} />}
      {recipe && <RecipeCard recipe={recipe} />}
      {event && <EventCard event={event} />}
      {items.length > 0 && <ItemTable items={items} />}
      {posts.length > 0 && <PostList posts={posts} />}
      {schemaOrg.length > 0 && (
        <DataCard kind="schema.org data">
          {schemaOrg.map((entity) => (
            <details key={entity}>
              <summary>
                {joinWithDots(
                  String(entity['@type'] ?? 'Thing'),
                  [entity.name, entity.headline].find((name) => typeof name === 'string'),
                )}
              </summary>
              <JsonValue value={entity} />
            </details>
          ))}
        </DataCard>
      )}
    </div>
  );
}

function formatPrice({ price, currency }: Pick<Item, 'price' | 'currency'>): string | undefined {
  const isCurrencyCode = currency !== null && /^[A-Z]{3}$/.test(currency);
  // A currency's usual number of digits would round a price such as 1.799 a litre.
  return price?.toLocaleString(undefined, {
    ...(isCurrencyCode && { style: 'currency', currency }),
    maximumFractionDigits: 8,
  });
}

/** Keeps the time and the UTC offset that the page states, because an event's local time is what matters. */
function formatDateTime(isoDate: string | null): string {
  const [, time, offset] = /T(\d\d:\d\d)[\d:.]*(.*)/.exec(isoDate ?? '') ?? [];
  return [formatDate(isoDate), time, offset && `UTC${offset.replace('Z', '')}`].filter(Boolean).join(' ');
}

function formatMinutes(minutes: number | null): string | undefined {
  if (minutes === null) return undefined;
  const hours = Math.floor(minutes / 60);
  return [hours > 0 && `${hours} h`, (minutes % 60 > 0 || hours === 0) && `${Math.round(minutes % 60)} min`]
    .filter(Boolean)
    .join(' ');
}

function ExternalLink({ url, children }: { url: string | null; children: ComponentChildren }) {
  return url && /^https?:\/\//i.test(url) ? (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );
}

interface DataCardProps {
  kind: string;
  name?: string | null;
  image?: string | null;
  children: ComponentChildren;
}

function DataCard({ kind, name, image, children }: DataCardProps) {
  return (
    <section aria-label={kind}>
      <header>
        <div class="titles">
          <p class="kicker">{kind}</p>
          {name && (
            <h2 class="headline" dir={detectDirection(name)}>
              {name}
            </h2>
          )}
        </div>
        <RemoteImage src={image} />
      </header>
      {children}
    </section>
  );
}

function ProductCard({ product }: { product: Product }) {
  const { name, availability, brand, sku, rating, images, specifications } = product;
  return (
    <DataCard kind="Product" name={name} image={images[0]}>
      <PropertyList
        rows={[
          ['Price', formatPrice(product)],
          ['Availability', availability?.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)],
          ['Brand', brand],
          ['SKU', sku],
          [
            'Rating',
            rating &&
              joinWithDots(
                `${rating.value}${rating.best ? ` of ${rating.best}` : ''}`,
                rating.count !== null && formatCount(rating.count, 'rating'),
              ),
          ],
          ...Object.entries(specifications),
        ]}
      />
    </DataCard>
  );
}

function RecipeCard({ recipe }: { recipe: Recipe }) {
  const toListItems = (lines: string[]) =>
    lines.map((line) => (
      <li key={line} dir="auto">
        {line}
      </li>
    ));
  return (
    <DataCard kind="Recipe" name={recipe.name} image={recipe.image}>
      <PropertyList
        rows={[
          ['Makes', recipe.yield],
          ['Preparation', formatMinutes(recipe.prepMinutes)],
          ['Cooking', formatMinutes(recipe.cookMinutes)],
          ['Total time', formatMinutes(recipe.totalMinutes)],
        ]}
      />
      <div class="recipe">
        {recipe.ingredients.length > 0 && (
          <div>
            <h3>Ingredients</h3>
            <ul>{toListItems(recipe.ingredients)}</ul>
          </div>
        )}
        {recipe.instructions.length > 0 && (
          <div>
            <h3>Method</h3>
            <ol>{toListItems(recipe.instructions)}</ol>
          </div>
        )}
      </div>
    </DataCard>
  );
}

function EventCard({ event }: { event: EventDetails }) {
  return (
    <DataCard kind="Event" name={event.name}>
      <PropertyList
        rows={[
          ['Starts', formatDateTime(event.start)],
          ['Ends', formatDateTime(event.end)],
          ['Location', event.location],
          ['Organiser', event.organizer],
          ['Price', formatPrice(event)],
        ]}
      />
    </DataCard>
  );
}

const ITEM_COLUMNS: Record<string, (item: Item) => ComponentChildren> = {
  Item: ({ title, url, summary, image }) => (
    <div class="item-text" dir="auto">
      <RemoteImage src={image} />
      <ExternalLink url={url}>{title ?? url}</ExternalLink>
      {summary && <p class="byline">{summary}</p>}
    </div>
  ),
  Date: ({ published }) => formatDate(published),
  Price: formatPrice,
};

function ItemTable({ items }: { items: Item[] }) {
  const columns = Object.entries(ITEM_COLUMNS).filter(([, renderCell]) => items.some(renderCell));
  return (
    <DataCard kind={formatCount(items.length, 'item')}>
      <table>
        <thead>
          <tr>
            {columns.map(([name]) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={item}>
              {columns.map(([name, renderCell]) => (
                <td key={name}>{renderCell(item)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </DataCard>
  );
}

function PostList({ posts }: { posts: Post[] }) {
  const getAuthor = (index: number) => posts[index]?.author ?? `Post ${index + 1}`;
  return (
    <DataCard kind={formatCount(posts.length, 'post')}>
      {posts.map((post, index) => (
        <article key={post} class={post.replyTo === null ? 'post' : 'post reply'}>
          <strong>
            <ExternalLink url={post.url}>{getAuthor(index)}</ExternalLink>
          </strong>{' '}
          <span class="byline">
            {joinWithDots(
              formatDateTime(post.published),
              post.replyTo !== null && `in reply to ${getAuthor(post.replyTo)}`,
            )}
          </span>
          <Content html={post.content} />
        </article>
      ))}
    </DataCard>
  );
}

function JsonValue({ value }: { value: unknown }) {
  if (Array.isArray(value))
    return (
      <div class="values">
        {value.map((entry) => (
          <JsonValue key={entry} value={entry} />
        ))}
      </div>
    );
  if (!isObject(value))
    return (
      <div dir="auto">
        <ExternalLink url={String(value)}>{String(value)}</ExternalLink>
      </div>
    );
  return (
    <dl class="entity">
      {Object.entries(value).map(([name, entry]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <JsonValue value={entry} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
