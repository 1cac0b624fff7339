// SPDX-License-Identifier: GPL-2.0-or-later
// Spends 60%, 30% and 10% of its time under three methods.
import java.io.File;
import java.util.function.IntUnaryOperator;

public class Split {
	static final IntUnaryOperator[] steps = { x -> x * 31 + 7, x -> x ^ x >>> 3, Split::copy };
	static final int[] numbers = new int[64];
	static int state;

	static int copy(int x) {
		numbers[x & 63] = x;
		return numbers.clone()[x >>> 8 & 63] + x;
	}

	static void work(int units) {
		for (int i = 0; i < units * 500; i++)
			state = steps[i % steps.length].applyAsInt(state);
	}

	static void sixty() { work(6); }
	static void thirty() { work(3); }
	static void ten() { work(1); }

	public static void main(String[] arguments) throws Exception {
		new File("ready").createNewFile();
		for (;;) {
			sixty();
			thirty();
			ten();
		}
	}
}
