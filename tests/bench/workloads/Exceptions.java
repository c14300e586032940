/** Throwing through a few frames, with finally blocks. */
public class Exceptions {
    static int cleanUps;

    static int descend(int depth, int value) {
        try {
            if (depth == 0) {
                throw new IllegalStateException("at the bottom");
            }
            return descend(depth - 1, value) + 1;
        } finally {
            cleanUps += value & 1;
        }
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int i = 0; i < 2_400_000; i++) {
            try {
                sum += descend(5, i);
            } catch (IllegalStateException expected) {
                sum += expected.getMessage().length();
            }
        }
        System.out.println(sum + cleanUps);
    }
}
