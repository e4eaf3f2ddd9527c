/* Numbers as people and spreadsheets write them: with a decimal point or comma, thousands marks, a typographic minus or
 * full-width digits. */
#pragma once

/* '.' or ',' when the text is a number that can have only that for its decimal mark, as "0,5" and "1,000.5" can. 0 for
 * any other text, "1,000" and "1.000" among them. */
char numeral_decimal_mark(const char *text);

/* `usual_mark` is the decimal mark of the numbers around it, or 0 for either. NAN unless the text is a finite number,
 * and for such as "1,000" where the usual mark is the point, which could be a thousand or one. */
double numeral_read(const char *text, char usual_mark);
