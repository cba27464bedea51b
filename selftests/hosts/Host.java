// SPDX-License-Identifier: MIT
/** The JVM lives on faults of its own: for null pointers, deep stacks and safepoints. */
public class Host {
    private static native boolean guestIsWell();

    private static volatile int[] absent;
    private static volatile boolean done;

    private static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    private static void fault() {
        int caught = 0;
        for (int i = 0; i < 50000; i++) {
            absent = i % 10000 == 9999 ? null : new int[1];
            try {
                absent[0]++;
            } catch (NullPointerException e) {
                caught++;
            }
        }
        try {
            descend(0);
        } catch (StackOverflowError e) {
            caught++;
        }
        System.gc();
        if (caught != 6) {
            System.exit(1);
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Thread other = new Thread(() -> {
            while (!done) {
                fault();
            }
        });
        other.start();
        boolean well = guestIsWell() && guestIsWell();
        done = true;
        other.join();
        fault();
        System.out.println(well && guestIsWell() ? "well" : "ill");
    }
}
