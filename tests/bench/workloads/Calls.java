/** Static, virtual and interface calls. */
public class Calls {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Oblong(int width, int height) implements Shape {
        public int area() {
            return width() * height();
        }
    }

    record Triangle(int base, int height) implements Shape {
        public int area() {
            return base * height / 2;
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] arguments) {
        Shape[] shapes = {new Square(3), new Oblong(2, 5), new Triangle(4, 6)};
        long sum = fibonacci(38);
        for (int i = 0; i < 80_000_000; i++) {
            sum += shapes[i % 3].area();
        }
        System.out.println(sum);
    }
}
