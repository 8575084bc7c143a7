import js from '@eslint/js';

// What `tree-sitter generate` defines before it loads the grammar.
const dsl = 'alias choice field grammar optional prec repeat repeat1 seq token'.split(' ');

export default [
  js.configs.recommended,
  {
    files: ['grammar.js'],
    languageOptions: { globals: Object.fromEntries(dsl.map((name) => [name, 'readonly'])) },
  },
];
