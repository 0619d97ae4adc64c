#include "run/receipt.h"

void tally_add(Tally *tally, const Tally *more)
{
    tally->read += more->read;
    tally->written += more->written;
    tally->duplicates += more->duplicates;
    tally->filtered += more->filtered;
    tally->rejected += more->rejected;
    tally->empty += more->empty;
}

bool tally_balances(const Tally *tally)
{
    return tally->read == tally->written + tally->duplicates + tally->filtered + tally->rejected + tally->empty;
}
