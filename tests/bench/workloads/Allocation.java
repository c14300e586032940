/** Short-lived trees beside one that stays. */
public class Allocation {
    final Allocation left;
    final Allocation right;

    Allocation(int depth) {
        left = depth == 0 ? null : new Allocation(depth - 1);
        right = depth == 0 ? null : new Allocation(depth - 1);
    }

    int size() {
        return left == null ? 1 : 1 + left.size() + right.size();
    }

    public static void main(String[] arguments) {
        Allocation lasting = new Allocation(17);
        long sum = 0;
        for (int i = 0; i < 32_000; i++) {
            sum += new Allocation(10).size();
        }
        System.out.println(sum + lasting.size());
    }
}
