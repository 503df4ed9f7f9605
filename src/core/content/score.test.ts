import { expect, test } from 'vitest';
import { extractText, renderParagraphs } from '../../../test/article-page.js';

test.each([
  ['Chinese', '渡轮晚了一个小时才离开北码头，因为船员要等一箱从城里运来的药品。', '首页'],
  ['Thai', 'เรือข้ามฟากออกจากท่าเรือฝั่งเหนือช้าไปหนึ่งชั่วโมง เพราะลูกเรือต้องรอลังยาที่ส่งมาจากในเมืองก่อนออกเดินทาง', 'หน้าแรก'],
  [
    'Arabic',
    'غادرت العبارة الرصيف الشمالي متأخرة ساعة كاملة، لأن الطاقم انتظر صندوقا من الأدوية قادما من المدينة.',
    'الرئيسية',
  ],
])('%s paragraphs are distinguished from a menu', (_, sentence, label) => {
  const texts = [1, 2, 3].map((number) => `${sentence} ${number}`);
  const menu = [1, 2, 3, 4].map((number) => `<div><a href="/${number}">${label}${number}</a></div>`).join('');
  expect(extractText(`<div>${menu}</div><div>${renderParagraphs(texts)}</div>`)).toBe(texts.join('\n\n'));
});
