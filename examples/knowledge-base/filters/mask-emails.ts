import { defineDomFilter } from 'unhusk/filters';

export default defineDomFilter({
  description: 'Replaces links to email addresses',
  edit(page) {
    for (const link of page.selectAll('a[href^="mailto:"]')) {
      link.text = 'our support team';
      link.unwrap();
    }
  },
});
