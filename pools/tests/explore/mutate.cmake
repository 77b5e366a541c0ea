# Copies SOURCE to OUTPUT with a known bug: the design PORT no longer rechecks after its offer.
set(jdk6_recheck
    "state_of(pool) != RUNNING || size_of(pool) == 0 ? repair_after_offer(pool, task) : 0")
set(jdk8_recheck "return recheck_after_offer(pool, task)")
set(jdk6_without "0")
set(jdk8_without "return 0")

file(READ ${SOURCE} text)
string(FIND "${text}" "${${PORT}_recheck}" place)
if(place EQUAL -1)
  message(FATAL_ERROR "${SOURCE} no longer has \"${${PORT}_recheck}\". Put the new text of its "
                      "recheck in ${CMAKE_CURRENT_LIST_FILE}.")
endif()
string(REPLACE "${${PORT}_recheck}" "${${PORT}_without}" text "${text}")
file(WRITE ${OUTPUT} "${text}")
