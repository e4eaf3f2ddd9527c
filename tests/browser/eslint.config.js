import js from '@eslint/js';
import globals from 'globals';

const markup = 'Build elements with kit/dom.js, so that text stays text.';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-len': ['error', { code: 160, ignoreStrings: true, ignoreTemplateLiterals: true }],
      'max-lines': ['error', 500],
      'no-shadow': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
      semi: 'error',
      'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: markup }))],
    },
  },
  { files: ['assets/**'], languageOptions: { globals: { ...globals.browser, L: 'readonly' } } },
  { files: ['tests/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
