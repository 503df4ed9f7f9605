import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import type { OCREngine } from 'tesseract-wasm';

const MODEL_PATH = '@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz';

let engine: Promise<OCREngine | undefined> | undefined;

/** Returns `undefined` if `ocr` is false, or if the optional packages are not installed. */
export async function loadOcrEngine(ocr: boolean | undefined): Promise<OCREngine | undefined> {
  if (ocr === false) return undefined;
  engine ??= createEngine();
  return engine;
}

/** Says how to enable OCR, when `loadOcrEngine(ocr)` has returned no engine. */
export const getOcrAdvice = (ocr: boolean | undefined) =>
  ocr === false ? 'OCR is turned off' : 'for OCR, run "npm install tesseract-wasm @tesseract.js-data/eng"';

async function createEngine(): Promise<OCREngine | undefined> {
  const { resolve } = createRequire(import.meta.url);
  let paths: string[];
  try {
    paths = [resolve('tesseract-wasm').replace(/lib\.js$/, 'tesseract-core.wasm'), resolve(MODEL_PATH)];
  } catch {
    return undefined;
  }
  const [wasmBinary, model] = await Promise.all(paths.map((path) => readFile(path)));
  const created = await (await import('tesseract-wasm')).createOCREngine({ wasmBinary });
  created.loadModel(gunzipSync(model));
  // Tesseract otherwise estimates the resolution, and reports that on standard error.
  created.setVariable('user_defined_dpi', '300');
  return created;
}
