import { batch } from '@preact/signals';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ErrorDescription } from '../errors.js';
import { describeError } from '../errors.js';
import type { Job, RequestState } from './job.js';
import { editJob, saveJob } from './navigation.js';

export const JobContext = createContext<Job | undefined>(undefined);

/** Like a signal: `value` is always current, and a component that reads it renders again when it changes. */
export interface Field<Value> {
  value: Value;
}

export function useJob(): Job {
  const job = useContext(JobContext);
  if (!job) throw new Error('useJob must be called inside a panel');
  return job;
}

function createField<Value>(job: Job, read: () => Value, write: (value: Value) => void): Field<Value> {
  return {
    get value() {
      return read();
    },
    set value(value) {
      if (value !== read()) editJob(job, () => write(value));
    },
  };
}

/** Text that is kept in the URL, so a bookmark has it too. */
export function useParameter(name: string, defaultValue = ''): Field<string> {
  const job = useJob();
  const { parameters } = job;
  return createField(
    job,
    () => parameters.value[name] ?? defaultValue,
    (value) => {
      const { [name]: _, ...others } = parameters.peek();
      parameters.value = value === defaultValue ? others : { ...others, [name]: value };
    },
  );
}

/** A boolean that is kept in the URL. */
export function useFlag(name: string, defaultValue: boolean): Field<boolean> {
  const parameter = useParameter(name, String(defaultValue));
  return createField(
    useJob(),
    () => parameter.value === 'true',
    (value) => {
      parameter.value = String(value);
    },
  );
}

/** Input that is too large or too private for the URL. Reload and Back restore it; a bookmark does not. */
export function useStoredValue<Value>(name: string, defaultValue: Value): Field<Value> {
  const job = useJob();
  return createField(
    job,
    () => (job.values.value[name] as Value | undefined) ?? defaultValue,
    (value) => setJobValue(job, name, value),
  );
}

export function setJobValue(job: Job, name: string, value: unknown): void {
  job.values.value = { ...job.values.peek(), [name]: value };
}

export interface JobRequest<Result> {
  /** The result of the last run. It stays during the next run, and is cleared if that fails. */
  readonly result: Result | undefined;
  readonly error: ErrorDescription | undefined;
  readonly isLoading: boolean;
  /** Aborts the previous run. It never rejects: a failure sets `error`. */
  run(load: (signal: AbortSignal) => Promise<Result>): Promise<void>;
  abort(): void;
}

/** A request whose result is stored with the job, as `name`. It continues while another panel is shown. */
export function useRequest<Result>(name = 'result'): JobRequest<Result> {
  const job = useJob();
  const setState = (state: RequestState) => {
    job.requests.peek()[name]?.controller?.abort();
    job.requests.value = { ...job.requests.peek(), [name]: state };
  };
  return {
    get result() {
      return job.values.value[name] as Result | undefined;
    },
    get error() {
      return job.requests.value[name]?.error;
    },
    get isLoading() {
      return job.requests.value[name]?.controller !== undefined;
    },
    abort: () => setState({}),
    async run(load) {
      const controller = new AbortController();
      setState({ controller });
      let result: Result | undefined;
      let error: ErrorDescription | undefined;
      try {
        result = await load(controller.signal);
      } catch (cause) {
        error = describeError(cause);
      }
      if (controller.signal.aborted) return;
      batch(() => {
        setJobValue(job, name, result);
        setState({ error });
      });
      await saveJob(job);
    },
  };
}
