// The standard library, as far as finding names needs it: which type each member or function
// yields, and which conversions exist. Whatever is found here, or not found in a class here, is
// "outside the snapshot". The integer types are those of a 64-bit Unix.

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t;
typedef long ssize_t, ptrdiff_t, intptr_t, int64_t, intmax_t, time_t, off_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;

typedef struct __va_list* va_list;
struct __va_list { int offset; };

size_t strlen(const char*);
char* strerror(int);
char* getenv(const char*);

namespace std {

using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::intmax_t, ::uintmax_t, ::time_t;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::va_list, ::strlen, ::strerror, ::getenv;
using nullptr_t = decltype(nullptr);

// Traits and utilities

template <class T> struct remove_reference { using type = T; };
template <class T> struct remove_reference<T&> { using type = T; };
template <class T> struct remove_reference<T&&> { using type = T; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> struct remove_const { using type = T; };
template <class T> struct remove_const<const T> { using type = T; };
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> struct remove_cv { using type = remove_const_t<T>; };
template <class T> using remove_cv_t = remove_const_t<T>;
template <class T> using remove_cvref_t = remove_const_t<remove_reference_t<T>>;
template <class T> struct __decay { using type = remove_const_t<T>; };
template <class T> struct __decay<T[]> { using type = T*; };
template <class T> struct decay : __decay<remove_reference_t<T>> {};
template <class T> using decay_t = typename decay<T>::type;
template <class T> struct add_const { using type = const T; };
template <class T> using add_const_t = const T;
template <class T> struct add_pointer { using type = T*; };
template <class T> using add_pointer_t = T*;
template <class T> struct add_lvalue_reference { using type = T&; };
template <class T> using add_lvalue_reference_t = T&;
template <class T> struct remove_pointer { using type = T; };
template <class T> struct remove_pointer<T*> { using type = T; };
template <class T> struct remove_pointer<T* const> { using type = T; };
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> struct type_identity { using type = T; };
template <class T> using type_identity_t = typename type_identity<T>::type;
template <class...> using void_t = void;
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool B, class T, class F> struct conditional;
template <class T, class F> struct conditional<true, T, F> { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <class T, T V> struct integral_constant {
  static constexpr T value = V;
  using type = integral_constant;
  operator T() const;
};
template <bool B> using bool_constant = integral_constant<bool, B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class B> struct negation : bool_constant<!B::value> {};
template <class B> constexpr bool negation_v = negation<B>::value;
template <class... B> struct conjunction : bool_constant<(B::value && ...)> {};
template <class... B> constexpr bool conjunction_v = conjunction<B...>::value;
template <class... B> struct disjunction : bool_constant<(B::value || ...)> {};
template <class... B> constexpr bool disjunction_v = disjunction<B...>::value;
template <class A, class B> struct is_same : bool_constant<(__is_same(A, B))> {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class A, class B> struct is_base_of : bool_constant<(__is_base_of(A, B))> {};
template <class A, class B> constexpr bool is_base_of_v = is_base_of<A, B>::value;
template <class A, class B> struct is_convertible : bool_constant<(__is_convertible(A, B))> {};
template <class A, class B> constexpr bool is_convertible_v = is_convertible<A, B>::value;
template <class T, class... A> struct is_constructible : bool_constant<(__is_constructible(T, A...))> {};
template <class T, class... A> constexpr bool is_constructible_v = is_constructible<T, A...>::value;
template <class T> struct is_void : bool_constant<(__is_same(const T, const void))> {};
template <class T> constexpr bool is_void_v = is_void<T>::value;
template <class T> struct is_class : bool_constant<(__is_class(T))> {};
template <class T> constexpr bool is_class_v = is_class<T>::value;
template <class T> struct is_union : bool_constant<(__is_union(T))> {};
template <class T> constexpr bool is_union_v = is_union<T>::value;
template <class T> struct is_enum : bool_constant<(__is_enum(T))> {};
template <class T> constexpr bool is_enum_v = is_enum<T>::value;
template <class T> struct is_pointer : bool_constant<(__is_pointer(T))> {};
template <class T> constexpr bool is_pointer_v = is_pointer<T>::value;
template <class T> struct is_array : bool_constant<(__is_array(T))> {};
template <class T> constexpr bool is_array_v = is_array<T>::value;
template <class T> struct is_reference : bool_constant<(__is_reference(T))> {};
template <class T> constexpr bool is_reference_v = is_reference<T>::value;
template <class T> struct is_lvalue_reference : bool_constant<(__is_lvalue_reference(T))> {};
template <class T> constexpr bool is_lvalue_reference_v = is_lvalue_reference<T>::value;
template <class T> struct is_const : bool_constant<(__is_const(T))> {};
template <class T> constexpr bool is_const_v = is_const<T>::value;
template <class T> struct is_arithmetic : bool_constant<(__is_arithmetic(T))> {};
template <class T> constexpr bool is_arithmetic_v = is_arithmetic<T>::value;
template <class T> struct is_floating_point : bool_constant<(__is_floating_point(T))> {};
template <class T> constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <class T> struct is_integral : bool_constant<(__is_integral(T))> {};
template <class T> constexpr bool is_integral_v = is_integral<T>::value;
template <class T> struct is_signed : bool_constant<(__is_signed(T))> {};
template <class T> constexpr bool is_signed_v = is_signed<T>::value;
template <class T> struct is_unsigned : bool_constant<(__is_unsigned(T))> {};
template <class T> constexpr bool is_unsigned_v = is_unsigned<T>::value;
template <class T> struct is_trivially_copyable : bool_constant<(__is_trivially_copyable(T))> {};
template <class T> constexpr bool is_trivially_copyable_v = is_trivially_copyable<T>::value;
template <class T> struct is_copy_constructible : bool_constant<(__is_copy_constructible(T))> {};
template <class T> constexpr bool is_copy_constructible_v = is_copy_constructible<T>::value;
template <class T> struct is_move_constructible : bool_constant<(__is_copy_constructible(T))> {};
template <class T> constexpr bool is_move_constructible_v = is_move_constructible<T>::value;
template <class T> struct is_trivially_copy_constructible : bool_constant<(__is_trivially_copyable(T))> {};
template <class T> constexpr bool is_trivially_copy_constructible_v = is_trivially_copy_constructible<T>::value;
template <class T> struct is_trivially_move_constructible : bool_constant<(__is_trivially_copyable(T))> {};
template <class T> constexpr bool is_trivially_move_constructible_v = is_trivially_move_constructible<T>::value;
template <class T> struct is_trivially_destructible : bool_constant<(__is_trivially_copyable(T))> {};
template <class T> constexpr bool is_trivially_destructible_v = is_trivially_destructible<T>::value;
template <class I> struct iterator_traits {
  using value_type = typename I::value_type;
  using reference = typename I::reference;
  using pointer = typename I::pointer;
  using difference_type = ptrdiff_t;
};
template <class T> struct iterator_traits<T*> {
  using value_type = remove_const_t<T>;
  using reference = T&;
  using pointer = T*;
  using difference_type = ptrdiff_t;
};
template <class A> struct allocator_traits {
  using value_type = typename A::value_type;
  using pointer = value_type*;
  using const_pointer = const value_type*;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
};
template <class T> struct allocator { using value_type = T; T* allocate(size_t); };

template <class T> remove_reference_t<T>&& move(T&& value);
template <class T> T&& forward(type_identity_t<T>& value);
template <class T> T&& declval();
template <class T> const T& as_const(T& value);
template <class T> T* addressof(T& value);
template <class T> T* launder(T* pointer);
template <class T, class U> T exchange(T& old, U&& value);
template <class T, class U> T bit_cast(const U& value);
template <class T, class U> T any_cast(U&& value);
template <class T> const T& min(const T& a, const T& b);
template <class T> const T& max(const T& a, const T& b);
template <class T> const T& clamp(const T& value, const T& low, const T& high);
template <class T> struct numeric_limits { static T min(); static T max(); static T lowest(); };

template <class A, class B> struct pair {
  template <class X, class Y> pair(const pair<X, Y>&);
  A first;
  B second;
};
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class... T> struct tuple { template <class U> tuple(U&&); };
template <class... T> struct variant { template <class U> variant(U&&); };
template <class A, class B> tuple<A, B> make_tuple(A, B);
template <class A, class B, class C> tuple<A, B, C> make_tuple(A, B, C);
template <size_t N, class T> struct tuple_element;
template <class A, class B> struct tuple_element<0, pair<A, B>> { using type = A; };
template <class A, class B> struct tuple_element<1, pair<A, B>> { using type = B; };
template <class A, class... R> struct tuple_element<0, tuple<A, R...>> { using type = A; };
template <class A, class B, class... R> struct tuple_element<1, tuple<A, B, R...>> { using type = B; };
template <class A, class B, class C, class... R> struct tuple_element<2, tuple<A, B, C, R...>> { using type = C; };
template <class A, class B, class C, class D, class... R> struct tuple_element<3, tuple<A, B, C, D, R...>> { using type = D; };
template <class T, class... R> struct tuple_element<T, variant<R...>> { using type = T; };
template <size_t N, class T> typename tuple_element<N, remove_cvref_t<T>>::type& get(T&& whole);
template <class T, class V> T* get_if(V* variant);

// Things that hold one value

template <class T> struct __pointer_like {
  using element_type = T;
  T* operator->() const;
  T& operator*() const;
  T& operator[](size_t) const;
  T* get() const;
};
template <class T, class Deleter = void> struct unique_ptr : __pointer_like<T> {
  unique_ptr(nullptr_t);
  template <class U, class E> unique_ptr(unique_ptr<U, E>&&);
  T* release();
};
template <class T, class Deleter> struct unique_ptr<T[], Deleter> : __pointer_like<T> { T* release(); };
template <class T> struct auto_ptr : __pointer_like<T> { T* release(); };
template <class T> struct shared_ptr : __pointer_like<T> {
  shared_ptr(nullptr_t);
  template <class U> shared_ptr(const shared_ptr<U>&);
  template <class U, class E> shared_ptr(unique_ptr<U, E>&&);
};
template <class T> struct weak_ptr {
  template <class U> weak_ptr(const shared_ptr<U>&);
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this();
  weak_ptr<T> weak_from_this();
};
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> shared_ptr<T> const_pointer_cast(...);

template <class T> struct optional {
  template <class U> optional(U&&);
  T* operator->();
  T& operator*();
  T& value();
  T value_or(...) const;
  T& emplace(...);
};
template <class T> optional<T> make_optional(T value);
template <class T, class E> struct expected : optional<T> {
  template <class U> expected(U&&);
  E& error();
};
template <class T> struct reference_wrapper {
  reference_wrapper(T&);
  operator T&() const;
  T& get() const;
};
template <class T> struct atomic {
  operator T() const;
  T operator->() const;
  T load(...) const;
  T exchange(...);
  T fetch_add(...);
  T fetch_sub(...);
};
template <class T> struct future { T get(); };
template <class T> struct shared_future { const T& get() const; };
template <class T> struct promise { future<T> get_future(); };
template <class Signature> struct function { template <class F> function(F); };
template <class R> struct function<R()> {
  template <class F> function(F);
  R operator()(...) const;
};

// Iterators and containers

template <class T> struct __iterator {
  using value_type = remove_const_t<T>;
  using reference = T&;
  using pointer = T*;
  template <class U> __iterator(__iterator<U>);
  T* operator->() const;
  T& operator*() const;
  T& operator[](ptrdiff_t) const;
  __iterator operator++();
  __iterator operator+(ptrdiff_t) const;
  __iterator operator-(ptrdiff_t) const;
  ptrdiff_t operator-(__iterator) const;
  __iterator base() const;
};
template <class I> struct reverse_iterator : __iterator<remove_reference_t<typename iterator_traits<I>::reference>> {};
template <class T> struct __range {
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using size_type = size_t;
  using iterator = __iterator<T>;
  using const_iterator = __iterator<const T>;
  using reverse_iterator = iterator;
  using const_reverse_iterator = const_iterator;
  iterator begin();
  const_iterator begin() const;
  iterator end();
  const_iterator end() const;
  iterator rbegin();
  const_iterator rbegin() const;
  iterator rend();
  const_iterator cbegin() const;
  const_iterator cend() const;
  const_iterator crbegin() const;
  iterator erase(...);
  size_t size() const;
  bool empty() const;
};
template <class T> struct __sequence : __range<T> {
  T& operator[](size_t);
  const T& operator[](size_t) const;
  T& at(size_t);
  const T& at(size_t) const;
  T& front();
  const T& front() const;
  T& back();
  const T& back() const;
  T* data();
  const T* data() const;
  T& emplace_back(...);
  T& emplace_front(...);
  __iterator<T> insert(...);
  __iterator<T> emplace(...);
  void push_back(const T&);
  void push_front(const T&);
  size_t capacity() const;
};
template <class T> struct __keyed : __range<T> {
  __iterator<T> find(...) const;
  __iterator<T> lower_bound(...) const;
  __iterator<T> upper_bound(...) const;
  pair<__iterator<T>, __iterator<T>> equal_range(...) const;
  size_t count(...) const;
};
template <class T> struct __unique : __keyed<T> {
  pair<__iterator<T>, bool> insert(...);
  pair<__iterator<T>, bool> emplace(...);
  pair<__iterator<T>, bool> try_emplace(...);
  pair<__iterator<T>, bool> insert_or_assign(...);
};
template <class K, class V> struct __map : __unique<pair<const K, V>> {
  using key_type = K;
  using mapped_type = V;
  V& operator[](const K&);
  V& at(const K&);
  const V& at(const K&) const;
};
template <class T> struct __adaptor {
  T& top();
  T& front();
  T& back();
  size_t size() const;
  void push(const T&);
};

template <class T> struct initializer_list : __range<const T> {};
template <class T> struct vector : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct valarray : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct span : __sequence<T> {
  template <class R> span(R&&);
  span subspan(...) const;
};
template <class K> struct set : __unique<const K> {};
template <class K> struct unordered_set : __unique<const K> {};
template <class K> struct multiset : __keyed<const K> {};
template <class K> struct unordered_multiset : __keyed<const K> {};
template <class K, class V> struct map : __map<K, V> {};
template <class K, class V> struct unordered_map : __map<K, V> {};
template <class K, class V> struct multimap : __keyed<pair<const K, V>> {};
template <class K, class V> struct unordered_multimap : __keyed<pair<const K, V>> {};
template <class T> struct stack : __adaptor<T> {};
template <class T> struct queue : __adaptor<T> {};
template <class T> struct priority_queue : __adaptor<T> {};

template <class C> auto begin(C& range) -> decltype(range.begin());
template <class C> auto end(C& range) -> decltype(range.end());
template <class I> I next(I iterator, ...);
template <class I> I prev(I iterator, ...);
template <class I> I find(I first, ...);
template <class I> I find_if(I first, ...);
template <class I> I find_if_not(I first, ...);
template <class I> I lower_bound(I first, ...);
template <class I> I upper_bound(I first, ...);
template <class I> I min_element(I first, ...);
template <class I> I max_element(I first, ...);
template <class I> I remove_if(I first, ...);
template <class I> I partition_point(I first, ...);
template <class I> pair<I, I> equal_range(I first, ...);

// Text

template <class C> struct basic_string_view : __range<const C> {
  basic_string_view(const C*);
  const C& operator[](size_t) const;
  const C* data() const;
  size_t length() const;
  basic_string_view substr(...) const;
};
template <class C> struct basic_string : __sequence<C> {
  basic_string(const C*);
  operator basic_string_view<C>() const;
  const C* c_str() const;
  size_t length() const;
  size_t find(...) const;
  size_t rfind(...) const;
  basic_string substr(...) const;
  basic_string& append(...);
  basic_string& assign(...);
  basic_string operator+(...) const;
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using string_view = basic_string_view<char>;
using wstring_view = basic_string_view<wchar_t>;
string to_string(...);
struct ostringstream { string str() const; };
struct stringstream { string str() const; };

}
