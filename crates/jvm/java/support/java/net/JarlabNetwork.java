package java.net;

import jdk.internal.misc.Unsafe;

/** Builds the objects that the network's natives give. The machine has one interface, the loopback. */
final class JarlabNetwork {
    private static final String HOST = "localhost";
    private static final String IPV6_HOST = "ip6-localhost";
    private static final String INTERFACE = "lo";
    private static final int INDEX = 1;
    private static final int LOOPBACK = 0x7f000001;

    /** As on HotSpot, a later change of the property has no effect. */
    private static final boolean HAS_IPV6 = !Boolean.getBoolean("java.net.preferIPv4Stack");

    private JarlabNetwork() {}

    static boolean hasIPv6() {
        return HAS_IPV6;
    }

    /** From the halves of an IPv6 address, or of an IPv4 address that is mapped to one. */
    static InetAddress address(long high, long low) throws UnknownHostException {
        return InetAddress.getByAddress(java.nio.ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }

    /** The end of {@code Net.accept}. */
    static int accepted(InetSocketAddress[] peer, long high, long low, int port) throws UnknownHostException {
        peer[0] = new InetSocketAddress(address(high, low), port);
        return 1;
    }

    /** Other names fail as on a machine that is offline. {@code URL.equals} looks hosts up, and then compares their names. */
    static InetAddress[] addressesOf(String host) throws UnknownHostException {
        if (host.equalsIgnoreCase(HOST)) {
            return new InetAddress[] {new Inet4Address(host, LOOPBACK)};
        } else if (host.equalsIgnoreCase(IPV6_HOST) && HAS_IPV6) {
            return new InetAddress[] {InetAddress.getByAddress(host, address(0, 1).getAddress())};
        }
        throw new UnknownHostException(host.concat(": Name or service not known"));
    }

    static String nameOf(byte[] bytes) throws UnknownHostException {
        InetAddress address = InetAddress.getByAddress(bytes);
        if (!isOwn(address)) {
            throw new UnknownHostException();
        }
        return address instanceof Inet4Address ? HOST : IPV6_HOST;
    }

    static boolean isOwn(InetAddress address) {
        return address instanceof Inet4Address ? address.holder().getAddress() == LOOPBACK : address.isLoopbackAddress();
    }

    static NetworkInterface[] interfaces() throws Exception {
        return new NetworkInterface[] {loopback()};
    }

    static NetworkInterface interfaceNamed(String name) throws Exception {
        return name.equals(INTERFACE) ? loopback() : null;
    }

    static NetworkInterface interfaceAt(int index) throws Exception {
        return index == INDEX ? loopback() : null;
    }

    static NetworkInterface interfaceWith(InetAddress address) throws Exception {
        return isOwn(address) ? loopback() : null;
    }

    private static NetworkInterface loopback() throws Exception {
        InetAddress[] addresses = new InetAddress[HAS_IPV6 ? 2 : 1];
        NetworkInterface loopback = new NetworkInterface(INTERFACE, INDEX, addresses);
        addresses[addresses.length - 1] = new Inet4Address(null, LOOPBACK);
        if (HAS_IPV6) {
            // The scope is taken from an address that the interface has already.
            byte[] bytes = address(0, 1).getAddress();
            addresses[0] = new Inet6Address(null, bytes, INDEX);
            addresses[0] = Inet6Address.getByAddress(null, bytes, loopback);
        }
        Unsafe unsafe = Unsafe.getUnsafe();
        InterfaceAddress[] bindings = new InterfaceAddress[addresses.length];
        for (int i = 0; i < bindings.length; i++) {
            bindings[i] = (InterfaceAddress) unsafe.allocateInstance(InterfaceAddress.class);
            set(bindings[i], "address", addresses[i]);
            short prefixLength = (short) (addresses[i] instanceof Inet4Address ? 8 : 128);
            unsafe.putShort(bindings[i], unsafe.objectFieldOffset(InterfaceAddress.class, "maskLength"), prefixLength);
        }
        set(loopback, "displayName", INTERFACE);
        set(loopback, "bindings", bindings);
        set(loopback, "childs", new NetworkInterface[0]);
        return loopback;
    }

    private static void set(Object object, String field, Object value) {
        Unsafe unsafe = Unsafe.getUnsafe();
        unsafe.putReference(object, unsafe.objectFieldOffset(object.getClass(), field), value);
    }
}
