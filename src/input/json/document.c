#include "input/json/document.h"

#include <pthread.h>

cJSON *json_parse(struct slice text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* every parse writes cJSON's global error record */
    pthread_mutex_lock(&lock);
    cJSON *value = cJSON_ParseWithLength(text.bytes, text.length);
    pthread_mutex_unlock(&lock);
    return value;
}
