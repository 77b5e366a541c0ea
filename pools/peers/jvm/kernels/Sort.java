package poolbench;

import java.util.Arrays;

/** A parallel merge sort. `from` and `to` start with the same items, and `to` ends up sorted. */
@SuppressWarnings("serial")
final class Sort extends Kernel {
    private static final int SERIAL_ITEMS = 2048;

    // These fields are assigned only between computations. Tasks that run at once use different
    // parts of the arrays.
    private static int[] shuffled = {};
    private static int[] items;
    private static int[] spare;

    private final int[] from;
    private final int[] to;
    private final int begin;
    private final int end;

    static Sort shuffled(int n) {
        if (shuffled.length != n) {
            shuffled = new int[n];
            items = new int[n];
            spare = new int[n];
            for (int i = 1; i < n; i++) {
                int place = (int) Long.remainderUnsigned(Distribution.random(Settings.SEED, i), i + 1);
                shuffled[i] = shuffled[place];
                shuffled[place] = i;
            }
        }
        System.arraycopy(shuffled, 0, items, 0, n);
        System.arraycopy(shuffled, 0, spare, 0, n);
        return new Sort(spare, items, 0, n);
    }

    private Sort(int[] from, int[] to, int begin, int end) {
        this.from = from;
        this.to = to;
        this.begin = begin;
        this.end = end;
    }

    @Override
    long answer() {
        long inPlace = 0;
        for (int i = begin; i < end; i++) {
            inPlace += to[i] == i ? 1 : 0;
        }
        return inPlace;
    }

    @Override
    protected void compute() {
        if (end - begin <= SERIAL_ITEMS) {
            sortSerially(from, to, begin, end);
            return;
        }
        int middle = begin + (end - begin) / 2;
        both(new Sort(to, from, begin, middle), new Sort(to, from, middle, end));
        Merge halves = new Merge(from, begin, middle, middle, end, to, begin);
        halves.compute();
        joins += halves.joins;
    }

    private static void sortSerially(int[] from, int[] to, int begin, int end) {
        if (end - begin > 1) {
            int middle = begin + (end - begin) / 2;
            sortSerially(to, from, begin, middle);
            sortSerially(to, from, middle, end);
            mergeSerially(from, begin, middle, middle, end, to, begin);
        }
    }

    /** Merges without branching on the items: the sign bit of their difference selects the smaller
     * one. */
    private static void mergeSerially(int[] from, int i, int iEnd, int j, int jEnd, int[] to, int at) {
        while (i < iEnd && j < jEnd) {
            int difference = from[j] - from[i];
            int takesSecond = difference >>> 31;
            to[at++] = from[i] + (difference & -takesSecond);
            i += 1 - takesSecond;
            j += takesSecond;
        }
        while (i < iEnd) {
            to[at++] = from[i++];
        }
        while (j < jEnd) {
            to[at++] = from[j++];
        }
    }

    /** Merges two sorted runs of `from`. */
    private static final class Merge extends Kernel {
        private final int[] from;
        private final int[] to;
        private final int longBegin;
        private final int longEnd;
        private final int shortBegin;
        private final int shortEnd;
        private final int at;

        Merge(int[] from, int aBegin, int aEnd, int bBegin, int bEnd, int[] to, int at) {
            boolean aIsLonger = aEnd - aBegin >= bEnd - bBegin;
            longBegin = aIsLonger ? aBegin : bBegin;
            longEnd = aIsLonger ? aEnd : bEnd;
            shortBegin = aIsLonger ? bBegin : aBegin;
            shortEnd = aIsLonger ? bEnd : aEnd;
            this.from = from;
            this.to = to;
            this.at = at;
        }

        @Override
        protected void compute() {
            if (longEnd - longBegin + shortEnd - shortBegin <= SERIAL_ITEMS) {
                mergeSerially(from, longBegin, longEnd, shortBegin, shortEnd, to, at);
                return;
            }
            int i = longBegin + (longEnd - longBegin) / 2;
            // All items are distinct, so the search always misses and returns the insertion point.
            int j = -1 - Arrays.binarySearch(from, shortBegin, shortEnd, from[i]);
            both(new Merge(from, longBegin, i, shortBegin, j, to, at),
                 new Merge(from, i, longEnd, j, shortEnd, to, at + i - longBegin + j - shortBegin));
        }
    }
}
