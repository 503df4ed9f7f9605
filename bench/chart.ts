export interface ChartPoint {
  readonly name: string;
  /** Relative to Readability's speed. */
  readonly speed: number;
  readonly f1: number;
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 340, 64, 40, 24, 52];
const SPEED_TICKS = [0.1, 0.3, 1, 3, 10, 30, 100];
const F1_TICKS = [0.8, 0.85, 0.9, 0.95];

const normalizeValue = (value: number, low: number, high: number) => (value - low) / (high - low);
const scaleX = (speed: number) =>
  Math.round(LEFT + normalizeValue(Math.log10(speed), -1, 2) * (WIDTH - LEFT - RIGHT));
const scaleY = (f1: number) =>
  Math.round(HEIGHT - BOTTOM - normalizeValue(f1, 0.8, 0.95) * (HEIGHT - TOP - BOTTOM));

/** Plots accuracy against speed as an SVG that is legible on light and dark backgrounds. */
export function renderChart(points: readonly ChartPoint[]): string {
  const grid = [
    ...SPEED_TICKS.map(
      (speed) =>
        `<path d="M${scaleX(speed)} ${TOP}V${HEIGHT - BOTTOM}" stroke="#8884"/><text x="${scaleX(speed)}" y="${HEIGHT - BOTTOM + 18}">${speed}×</text>`,
    ),
    ...F1_TICKS.map(
      (f1) =>
        `<path d="M${LEFT} ${scaleY(f1)}H${WIDTH - RIGHT}" stroke="#8884"/><text x="${LEFT - 22}" y="${scaleY(f1) + 4}">${f1.toFixed(2)}</text>`,
    ),
  ];
  const dots = points.map(({ name, speed, f1 }, index) => {
    const colour = index === 0 ? '#d9730d' : '#4a82c3';
    return `<g fill="${colour}"><circle cx="${scaleX(speed)}" cy="${scaleY(f1)}" r="6"/><text x="${scaleX(speed)}" y="${scaleY(f1) - 12}" font-weight="600">${name}</text></g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" font-family="system-ui, sans-serif" font-size="13" text-anchor="middle" fill="#80868c">
<title>Accuracy against speed</title>
${[...grid, ...dots].join('\n')}
<text x="${WIDTH / 2}" y="${HEIGHT - 10}">Speed against Readability on linkedom</text>
<text transform="rotate(-90)" x="${(BOTTOM - TOP - HEIGHT) / 2}" y="16">F1, mean of three sets</text>
</svg>
`;
}
