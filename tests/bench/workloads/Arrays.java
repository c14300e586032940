/** Loops over arrays: a sieve, a matrix product and a sort. */
public class Arrays {
    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = 0; round < 8; round++) {
            sum += round(round);
        }
        System.out.println(sum);
    }

    static long round(int seed) {
        boolean[] composite = new boolean[8_000_000];
        long sum = 0;
        for (int i = 2; i < composite.length; i++) {
            if (!composite[i]) {
                sum++;
                for (int multiple = 2 * i; multiple < composite.length; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        int size = 250;
        int[][] matrix = new int[size][size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                matrix[row][column] = row ^ column;
            }
        }
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                for (int k = 0; k < size; k++) {
                    sum += matrix[row][k] * matrix[k][column];
                }
            }
        }
        int[] numbers = new java.util.Random(seed).ints(500_000).toArray();
        java.util.Arrays.sort(numbers);
        return sum + numbers[1000];
    }
}
