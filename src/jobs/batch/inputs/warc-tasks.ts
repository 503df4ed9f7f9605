import type { WarcRecord } from '../../../formats/warc/warc.js';
import { type BatchTask, createFailedTask } from '../task.js';

export async function* toWarcTasks(records: AsyncIterable<WarcRecord>): AsyncIterable<BatchTask> {
  for await (const record of records)
    yield 'error' in record ? createFailedTask(record.source, record.error) : { kind: 'record', ...record };
}
