/* Messages name options, which a program refuses beside --config. This names the config's keys instead. */
#ifndef LT_CONFIG_WORDS_H
#define LT_CONFIG_WORDS_H

/* Gives a new string. Users' text, in single quotes, is left as it is. */
char *lt_in_config_words(const char *message);

#endif
