#include "pools/executor/help.h"

void help_list_add(struct help_list *list, struct help_request *request)
{
    lock_acquire(&list->lock);
    request->next = NULL;
    *(list->first ? &list->last->next : &list->first) = request;
    list->last = request;
    atomic_store(&list->waiting, true);
    lock_release(&list->lock);
}

struct help_request *help_list_take(struct help_list *list)
{
    lock_acquire(&list->lock);
    struct help_request *request = list->first;
    if (request)
        list->first = request->next;
    atomic_store(&list->waiting, list->first != NULL);
    lock_release(&list->lock);
    return request;
}
