package poolbench;

/** Counts the solutions of the n-queens problem. Each mask has a bit for each square of the current
 * row. */
@SuppressWarnings("serial")
final class Queens extends Kernel {
    private int freeColumns;
    private int leftAttacks;
    private int rightAttacks;
    private int choices;

    static Queens empty(int n) {
        int row = (1 << n) - 1;
        return new Queens(row, 0, 0, row);
    }

    private Queens(int freeColumns, int leftAttacks, int rightAttacks, int choices) {
        this.freeColumns = freeColumns;
        this.leftAttacks = leftAttacks;
        this.rightAttacks = rightAttacks;
        this.choices = choices;
    }

    @Override
    protected void compute() {
        while (choices != 0 && (choices & (choices - 1)) == 0) {
            freeColumns ^= choices;
            leftAttacks = (leftAttacks | choices) << 1;
            rightAttacks = (rightAttacks | choices) >>> 1;
            choices = freeColumns & ~(leftAttacks | rightAttacks);
        }
        if (choices == 0) {
            answer += freeColumns == 0 ? 1 : 0;
            return;
        }
        int rest = choices & (choices - 1);
        both(new Queens(freeColumns, leftAttacks, rightAttacks, choices ^ rest),
             new Queens(freeColumns, leftAttacks, rightAttacks, rest));
    }
}
